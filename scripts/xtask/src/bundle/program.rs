//! A solution and its libraries, as they were read: crates of modules of items.

use std::collections::HashMap;
use std::ops::Range;
use std::path::PathBuf;
use xtask_syntax::{FileId, Item, ItemId, ItemKind, Path, Segment, Symbol, Syntax, TokenId};

pub type CrateId = usize;
pub type ModuleId = usize;

pub const SOLUTION: CrateId = 0;
pub const SOLUTION_ROOT: ModuleId = 0;
pub const MAIN_FILE: FileId = 0;

#[derive(Default)]
pub struct Program {
    pub syntax: Syntax,
    /// One for each of the syntax's files.
    pub sources: Vec<Source>,
    /// One for each of the syntax's items.
    pub places: Vec<Place>,
    pub crates: Vec<Crate>,
    pub modules: Vec<Module>,
    /// The module that each `mod` item declares.
    pub declared: HashMap<ItemId, ModuleId>,
}

pub struct Source {
    pub path: PathBuf,
    /// The path as messages give it.
    pub shown: String,
}

pub struct Crate {
    pub name: String,
    pub root: ModuleId,
    pub modules: Range<ModuleId>,
    pub tokens: Range<TokenId>,
    pub features: Vec<String>,
    /// The crates that its paths can start with.
    pub externs: HashMap<Symbol, Extern>,
    /// Those that it has a `#[macro_use] extern crate` for.
    pub macro_sources: Vec<CrateId>,
}

#[derive(Clone, PartialEq)]
pub enum Extern {
    Library(CrateId),
    /// `alloc` or `core`. All that they have is in `std` too, which needs no declaration.
    Std,
    /// A crate that the judge cannot have, and why.
    Unavailable(String),
}

pub struct Module {
    pub krate: CrateId,
    pub parent: Option<ModuleId>,
    pub declaration: Option<ItemId>,
    pub file: FileId,
    pub body: Range<TokenId>,
    /// Its items at any depth, but for the disabled ones and those of other modules.
    pub items: Vec<ItemId>,
    /// It has `#[macro_use]`, so its macros stay in scope after it.
    pub shares_macros: bool,
}

#[derive(Clone, Copy, Default)]
pub struct Place {
    pub module: ModuleId,
    pub role: Role,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Role {
    /// Directly in a module, or a branch of a `use` that is. It can be left out.
    Free,
    /// Directly in a library's free `impl` or trait. It can be left out.
    Member,
    /// Inside other code, with which it stays or goes.
    Embedded,
    /// In a macro's rules or arguments, where it is only text until the macro runs.
    Template,
    /// Under a `cfg` that never holds in a submission, such as `test`.
    #[default]
    Disabled,
}

impl Program {
    pub fn item(&self, item: ItemId) -> &Item {
        &self.syntax.items[item]
    }

    pub fn kind(&self, item: ItemId) -> ItemKind {
        self.syntax.items[item].kind
    }

    pub fn role(&self, item: ItemId) -> Role {
        self.places[item].role
    }

    pub fn module_of(&self, item: ItemId) -> ModuleId {
        self.places[item].module
    }

    pub fn crate_of(&self, item: ItemId) -> CrateId {
        self.modules[self.module_of(item)].krate
    }

    pub fn items_of(&self, krate: CrateId) -> impl Iterator<Item = ItemId> + '_ {
        let modules = &self.modules[self.crates[krate].modules.clone()];
        modules
            .iter()
            .flat_map(|module| module.items.iter().copied())
    }

    /// Whether the item can be left out on its own.
    pub fn is_unit(&self, item: ItemId) -> bool {
        matches!(self.role(item), Role::Free | Role::Member)
    }

    /// The item itself if it is a unit, or else the one that it is part of.
    pub fn unit_of(&self, item: ItemId) -> ItemId {
        match self.item(item).parent {
            Some(parent) if !self.is_unit(item) => self.unit_of(parent),
            _ => item,
        }
    }

    /// Whether there is an item of this kind anywhere inside `item`.
    pub fn holds(&self, item: ItemId, kind: ItemKind) -> bool {
        let mut inside = self.item(item).descendants.clone();
        inside.any(|inner| self.kind(inner) == kind)
    }

    /// Whether `inner` is `outer` or a descendant of it.
    pub fn is_within(&self, inner: ModuleId, outer: ModuleId) -> bool {
        inner == outer
            || self.modules[inner]
                .parent
                .is_some_and(|parent| self.is_within(parent, outer))
    }

    /// The outermost module where a macro that is defined in `module` can be called with no import.
    pub fn macro_scope(&self, module: ModuleId) -> ModuleId {
        match self.modules[module].parent {
            Some(parent) if self.modules[module].shares_macros => self.macro_scope(parent),
            _ => module,
        }
    }

    pub fn is_exported_macro(&self, item: ItemId) -> bool {
        self.kind(item) == ItemKind::Macro
            && self.role(item) == Role::Free
            && self.syntax.attribute(item, "macro_export").is_some()
    }

    /// Whether this is a `#[macro_export(local_inner_macros)]`, in which `name!` means
    /// `$crate::name!`.
    pub fn has_local_inner_macros(&self, item: ItemId) -> bool {
        self.kind(item) == ItemKind::Macro
            && (self.syntax.attribute(item, "macro_export"))
                .is_some_and(|export| !export.arguments.is_empty())
    }

    /// What a call of `path`, written in `unit`, is a call of.
    pub fn called_path(&self, unit: ItemId, path: &[Segment]) -> Path {
        match path {
            [name @ Segment::Name(_)] if self.has_local_inner_macros(unit) => {
                vec![Segment::MacroCrate, *name]
            }
            _ => path.to_vec(),
        }
    }

    /// One of an item's tokens as it is written, with any `r#`.
    pub fn source_text(&self, item: ItemId, at: TokenId) -> &str {
        &self.syntax.files[self.item(item).file].text[self.syntax.tokens[at].bytes.clone()]
    }

    /// `FILE:LINE`, for a message.
    pub fn location(&self, item: ItemId) -> String {
        let item = self.item(item);
        let line = self.syntax.tokens[item.keyword].line;
        format!("{}:{line}", self.sources[item.file].shown)
    }
}

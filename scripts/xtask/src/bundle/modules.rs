//! What is known of each module of the solution and of `common`.

use super::listing::Source;
use super::syntax::{called_macro, Import, Path};
use std::collections::{BTreeSet, HashMap, HashSet};
use std::ops::Range;
use std::path::PathBuf;
use std::rc::Rc;

/// An index into the list of modules, where each comes before its descendants.
pub type Id = usize;
pub const SOLUTION: Id = 0;

pub struct Module {
    pub source: Rc<Source>,
    pub body: Range<usize>,
    pub parent: Option<Id>,
    pub in_common: bool,
    pub facts: Facts,
}

#[derive(Default)]
pub struct Facts {
    pub name: String,
    /// The attributes that outlive inlining, and the visibility.
    pub attributes: String,
    pub visibility: String,
    pub macro_use: bool,
    /// Where an item can be inserted: after the inner attributes.
    pub opening: usize,
    /// In the order of the text.
    pub edits: Vec<(Range<usize>, Edit)>,
    pub names: HashMap<String, Vec<Binding>>,
    /// Whether each is public, and its path without the `*`.
    pub globs: Vec<(bool, Path)>,
    pub macros: Vec<Macro>,
    /// Every path in its code. A private import ends in `self`, as it may name a module.
    pub mentions: HashSet<Path>,
    /// The paths in the macros that it calls.
    pub expanded: HashSet<Path>,
    /// For each macro call that stands as an item, its path and then those of its arguments.
    pub item_calls: Vec<Vec<Path>>,
    /// Names that its macros may define.
    pub generated: HashSet<String>,
    /// Names after `.` or `::`, any of which may be a trait's.
    pub members_used: HashSet<String>,
    /// The variants of its enums, which a glob can import.
    pub variants: HashSet<String>,
    /// Each trait, with the names of its members.
    pub traits: Vec<(String, Vec<String>)>,
    /// For each `impl`, the paths that say what it is for.
    pub impls: Vec<Vec<Path>>,
    /// It has `#[macro_use] extern crate common`.
    pub imports_all_macros: bool,
    /// It acts without being named, as a `#[global_allocator]` does.
    pub always_needed: bool,
}

impl Facts {
    /// Whether it calls the macro, directly or through another.
    pub fn calls(&self, name: &str) -> bool {
        self.mentions
            .iter()
            .chain(&self.expanded)
            .any(|path| called_macro(path) == Some(name))
    }

    pub fn defines(&self, name: &str) -> bool {
        self.macros.iter().any(|own| own.name == name)
    }
}

pub struct Binding {
    pub public: bool,
    pub target: Target,
}

pub enum Target {
    /// A type or a trait.
    Type,
    /// A function, a constant or a macro.
    Value,
    Module(Id),
    /// An import or a type alias.
    Path(Path),
}

pub struct Macro {
    pub name: String,
    pub exported: bool,
    /// Its `#[cfg]` attributes.
    pub conditions: String,
    /// Modules from this one on are declared after it.
    pub next_module: Id,
    pub paths: Vec<Path>,
    /// Some argument becomes the name of an item.
    pub defines_arguments: bool,
    /// As in [`Facts::impls`], with the path `$` for a parameter.
    pub impls: Vec<Vec<Path>>,
}

/// A change to a span of text. What most of them become depends on the other modules.
pub enum Edit {
    /// `{common}` stands for the path of `common` in the submission.
    Replace(String),
    /// A module's declaration, or for one written out in the solution, its body. The span is what to cut
    /// if it is not needed.
    Module(Id, Range<usize>),
    /// A `pub use` of `common`: what precedes each import, the imports, and what to cut if none is needed.
    Exports(String, Vec<Import>, Range<usize>),
    /// The empty span before a macro that is called by its bare name, and whether that is in an exported macro.
    Call(String, bool),
    /// `crate` in the exported macro of this name, where it means the caller's crate.
    CallersCrate(String),
    /// `include_str!`, or `include_bytes!` if true.
    Include(PathBuf, bool),
}

/// `id` and its ancestors, innermost first.
pub fn lineage(modules: &[Module], id: Id) -> impl Iterator<Item = Id> + '_ {
    std::iter::successors(Some(id), |&id| modules[id].parent)
}

/// The modules of `common` that go into the submission.
pub type Kept = BTreeSet<Id>;

//! What the libraries define, with what their macro calls may define and what they take from std.

use super::made::Made;
use crate::bundle::expansion::Expansions;
use crate::bundle::index::Index;
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;
use xtask_syntax::{ItemId, ItemKind, Symbol, Syntax};

/// The types and traits that need no import.
const PRELUDE: &str = "AsMut AsRef AsyncFn AsyncFnMut AsyncFnOnce Box Clone Copy Default \
    DoubleEndedIterator Drop Eq ExactSizeIterator Extend Fn FnMut FnOnce From FromIterator Future \
    Into IntoFuture IntoIterator Iterator Option Ord PartialEq PartialOrd Result Send Sized String \
    Sync ToOwned ToString TryFrom TryInto Unpin Vec \
    bool char f32 f64 i8 i16 i32 i64 i128 isize str u8 u16 u32 u64 u128 usize";

pub struct Catalog<'a> {
    pub index: &'a Index<'a>,
    pub syntax: &'a Syntax,
    pub made: FxHashMap<ItemId, Made>,
    pub prelude: BTreeSet<Symbol>,
    makers: FxHashMap<Symbol, Vec<ItemId>>,
    /// Such as `use std::ops::*`.
    foreign_globs: Vec<ItemId>,
}

impl<'a> Catalog<'a> {
    pub fn new(index: &'a Index<'a>, expansions: &Expansions) -> Self {
        let program = index.program;
        let mut catalog = Self {
            index,
            syntax: &program.syntax,
            made: FxHashMap::default(),
            prelude: PRELUDE
                .split(' ')
                .filter_map(|name| program.syntax.symbol(name))
                .collect(),
            makers: FxHashMap::default(),
            foreign_globs: program.library_items().collect(),
        };
        catalog
            .foreign_globs
            .retain(|&item| program.kind(item) == ItemKind::Glob && index.is_foreign_import(item));
        for (&call, expansion) in expansions.range(program.library_items()) {
            if program.stands_in_module(call) || !expansion.macros.is_empty() {
                let made = Made::by(call, index);
                for &name in &made.names {
                    catalog.makers.entry(name).or_default().push(call);
                }
                catalog.made.insert(call, made);
            }
        }
        catalog
    }

    /// The libraries' items that have the name, and their calls that may define it.
    pub fn definitions(&self, name: Symbol) -> Vec<ItemId> {
        let mut found = self.index.named(name);
        found.retain(|item| self.index.program.library_items().contains(item));
        let originals = found
            .iter()
            .filter_map(|&item| self.syntax.items[item].target());
        let names: Vec<Symbol> = originals.chain([name]).collect();
        found.extend(
            names
                .iter()
                .flat_map(|name| self.makers.get(name))
                .flatten(),
        );
        found
    }

    /// Whether what an import or a glob names may be std's, even if its path starts in a library.
    pub fn may_import_foreign(&self, import: ItemId) -> bool {
        let path = &self.syntax.items[import].path;
        match path[..] {
            _ if self.index.is_foreign_import(import) => true,
            [.., holder, _] if self.is_type(holder) => false,
            [.., target] => self.may_be_foreign(target, import),
            [] => true,
        }
    }

    /// Whether a path at `place` may lead to std, or to a registry's crate.
    pub fn may_lead_out(&self, path: &[Symbol], place: ItemId) -> bool {
        let [first, rest @ ..] = path else {
            return true;
        };
        // Only the first word can come from what the place's own module imports.
        let outside = self.syntax.module_of(place);
        let is_in_prelude = rest.is_empty() && self.prelude.contains(first);
        is_in_prelude
            || self.index.leads_out(*first, place)
            || self.may_be_foreign_word(*first, place)
            || rest
                .iter()
                .any(|&word| self.may_be_foreign_word(word, outside))
    }

    fn may_be_foreign_word(&self, word: Symbol, viewer: ItemId) -> bool {
        if matches!(
            self.syntax.name(word),
            "crate" | "$crate" | "self" | "super"
        ) {
            return false;
        }
        let mut globs = self.foreign_globs.iter();
        self.may_be_foreign(word, viewer) || globs.any(|&glob| self.may_see(glob, viewer))
    }

    /// Whether no library defines the name, or one imports it from std where `viewer` may see that.
    fn may_be_foreign(&self, name: Symbol, viewer: ItemId) -> bool {
        let definitions = self.definitions(name).into_iter();
        let (imports, own): (Vec<ItemId>, Vec<ItemId>) =
            definitions.partition(|&item| self.syntax.items[item].kind == ItemKind::Import);
        let is_foreign =
            |import| self.may_see(import, viewer) && self.index.is_foreign_import(import);
        own.is_empty() || imports.into_iter().any(is_foreign)
    }

    /// What a macro's rule imports lands wherever it is called.
    fn may_see(&self, import: ItemId, viewer: ItemId) -> bool {
        let program = self.index.program;
        let scope = self
            .syntax
            .scope_of(import)
            .map(|scope| program.kind(scope));
        matches!(scope, Some(ItemKind::Rule | ItemKind::Call)) || program.is_visible(import, viewer)
    }

    fn is_type(&self, name: Symbol) -> bool {
        let definitions = self.definitions(name);
        let is_type = |&item: &ItemId| self.syntax.items[item].kind == ItemKind::Type;
        !definitions.is_empty() && definitions.iter().all(is_type)
    }
}

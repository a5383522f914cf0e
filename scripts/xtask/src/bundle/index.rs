//! Finds items by their names. No path is ever resolved, so a name may mean any item that has it.

use super::program::{Extern, Program};
use rustc_hash::FxHashMap;
use xtask_syntax::{ItemId, ItemKind, Symbol};

pub struct Index<'a> {
    pub program: &'a Program,
    /// The items that are written out in modules, the crates, and the imports that rename or that
    /// lead out of the libraries.
    by_name: FxHashMap<Symbol, Vec<ItemId>>,
    /// All but functions and constants, under each one's scope. This has those in macros too.
    by_scope: FxHashMap<(ItemId, Symbol), Vec<ItemId>>,
    /// Every import, by the name that it binds.
    imports: FxHashMap<Symbol, Vec<ItemId>>,
    /// The `macro_rules!` that other macros write.
    pub made_macros: Vec<ItemId>,
    /// Whether some macro calls one that its arguments name, as in `$callback!()`.
    pub has_callbacks: bool,
}

impl<'a> Index<'a> {
    pub fn new(program: &'a Program) -> Self {
        let mut index = Self {
            program,
            by_name: FxHashMap::default(),
            by_scope: FxHashMap::default(),
            imports: FxHashMap::default(),
            made_macros: Vec::new(),
            has_callbacks: false,
        };
        for (id, item) in program.syntax.items.iter().enumerate() {
            if let Some(name) = item.name {
                index.add(id, name);
            } else if let (ItemKind::Call, Some(called)) = (item.kind, item.target()) {
                index.has_callbacks |= program.syntax.is_variable(called);
            }
        }
        for (&name, target) in program.crates.iter().flat_map(|krate| &krate.externs) {
            if let Extern::Library(library) = target {
                let root = program.crates[*library].root;
                index.by_name.entry(name).or_default().push(root);
            }
        }
        index
    }

    fn add(&mut self, id: ItemId, name: Symbol) {
        let program = self.program;
        let item = program.item(id);
        let scope = program.syntax.scope_of(id).unwrap_or(id);
        if matches!(program.kind(scope), ItemKind::Impl | ItemKind::Trait) {
            return;
        }
        if item.kind != ItemKind::Value {
            self.by_scope.entry((scope, name)).or_default().push(id);
        }
        if program.syntax.is_in_macro(id) {
            if item.kind == ItemKind::Macro {
                self.made_macros.push(id);
            }
            if item.kind != ItemKind::Import || !self.is_foreign_import(id) {
                return;
            }
        }
        if item.target().is_some() {
            self.imports.entry(name).or_default().push(id);
        }
        if item.target() != Some(name) || self.is_foreign_import(id) {
            self.by_name.entry(name).or_default().push(id);
        }
    }

    /// All that has this name, or gets it from an import.
    pub fn named(&self, name: Symbol) -> Vec<ItemId> {
        let mut names = vec![name];
        let mut found = Vec::new();
        let mut next = 0;
        while let Some(name) = names.get(next) {
            for &item in self.by_name.get(name).into_iter().flatten() {
                found.push(item);
                match self.program.item(item).target() {
                    Some(original) if !names.contains(&original) => names.push(original),
                    _ => {}
                }
            }
            next += 1;
        }
        found
    }

    pub fn imports(&self, name: Symbol) -> &[ItemId] {
        self.imports.get(&name).map_or(&[], Vec::as_slice)
    }

    /// What has the name in the innermost scope that has it, from `place` out to its module.
    pub fn around(&self, place: ItemId, name: Symbol) -> Vec<ItemId> {
        let syntax = &self.program.syntax;
        for scope in syntax.scopes_of(place) {
            let mut found = self
                .by_scope
                .get(&(scope, name))
                .cloned()
                .unwrap_or_default();
            found.retain(|&item| syntax.shares_block(item, place));
            if !found.is_empty() {
                return found;
            }
        }
        Vec::new()
    }

    pub fn is_foreign_import(&self, import: ItemId) -> bool {
        let path = &self.program.item(import).path;
        !path.is_empty() && self.leads_out(path[0], import)
    }

    /// Whether a path that starts with this name may lead to std or to a registry's crate, also by
    /// way of an import, as `fmt::Write` does.
    pub fn leads_out(&self, start: Symbol, place: ItemId) -> bool {
        let imports = self.around(place, start).into_iter();
        let earlier = imports.filter_map(|import| self.program.item(import).path.first());
        let externs = &self.program.crates[self.program.crate_of(place)].externs;
        earlier.chain([&start]).any(|name| {
            matches!(self.program.syntax.name(*name), "std" | "core" | "alloc")
                || matches!(
                    externs.get(name),
                    Some(Extern::Std | Extern::Unavailable(_))
                )
        })
    }

    pub fn macros(&self, name: Symbol) -> Vec<ItemId> {
        let mut found = self.named(name);
        found.retain(|&item| self.program.kind(item) == ItemKind::Macro);
        found
    }
}

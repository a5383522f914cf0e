//! Watches for what can matter even though no path leads to it or to its module.

use super::agenda::{Fact, Need};
use super::made::methods;
use super::meaning::Caller;
use super::named::any_occurs;
use super::Chooser;
use crate::bundle::expansion::{Expansion, Expansions};
use crate::bundle::Keep;
use xtask_syntax::{ItemId, ItemKind, Symbol, Usage};

/// An item with one of these acts without being named.
const LINKER_ATTRIBUTES: [&str; 4] = [
    "global_allocator",
    "no_mangle",
    "export_name",
    "link_section",
];

impl Chooser<'_> {
    pub(super) fn watch_unnamed(&mut self, expansions: &Expansions) {
        let program = self.program;
        if self.keep == Keep::Everything {
            for krate in &program.crates {
                self.agenda.add(Fact::Kept(krate.root));
            }
            return;
        }
        self.watch_write_macros();
        for item in program.library_items() {
            if program.syntax.is_in_macro(item) {
                continue;
            }
            match program.kind(item) {
                ItemKind::Impl => self.watch_impl(item),
                ItemKind::Call => self.watch_expansion(item, &expansions[&item]),
                ItemKind::Macro => self.watch_macro(item),
                ItemKind::Trait => {
                    self.name_by_methods(program.item(item).name, methods(item, program))
                }
                ItemKind::Import => self.watch_rename(item),
                ItemKind::Value if self.is_for_the_linker(item) => {
                    self.agenda.add(Fact::Kept(item))
                }
                _ => {}
            }
        }
    }

    /// `write!` calls a method that it does not name.
    fn watch_write_macros(&mut self) {
        let syntax = &self.program.syntax;
        if let Some(method) = syntax.symbol("write_fmt") {
            let macros = ["write", "writeln"].map(|name| syntax.symbol(name));
            let is_called = any_occurs(macros.into_iter().flatten(), &[Usage::Call]);
            let conclusion = Fact::Occurs(method, Usage::Member);
            self.agenda.add_when(vec![is_called], conclusion);
        }
    }

    fn watch_impl(&mut self, item: ItemId) {
        let mut needs = self.catalog.needs_of_impl(item, None);
        if self.catalog.is_inherent(item) {
            let members = methods(item, self.program);
            needs.extend(members.map(|names| any_occurs(names, &[Usage::Member])));
        }
        self.agenda.add_when(needs, Fact::Kept(item));
    }

    fn watch_expansion(&mut self, call: ItemId, expansion: &Expansion) {
        for item in expansion.all_items(call, self.program) {
            if self.program.kind(item) == ItemKind::Impl {
                let needs = self
                    .catalog
                    .needs_of_impl(item, Some(Caller { call, expansion }));
                self.agenda.add_when(needs, Fact::Kept(call));
            } else if self.is_for_the_linker(item) {
                self.agenda.add(Fact::Kept(call));
            }
        }
        if let Some(made) = self.catalog.made.get(&call) {
            self.name_by_methods(made.names.clone(), made.methods.clone());
        }
    }

    fn watch_macro(&mut self, definition: ItemId) {
        let program = self.program;
        let mut needs = vec![any_occurs(program.item(definition).name, &[Usage::Call])];
        if !program.syntax.is_exported_macro(definition) {
            needs.push(vec![Fact::HasCode(program.macro_scope(definition))]);
        }
        self.agenda.add_when(needs, Fact::Kept(definition));
    }

    /// To call a method is to name its trait. With unknown methods, the trait is always named.
    fn name_by_methods(
        &mut self,
        traits: impl IntoIterator<Item = Symbol>,
        methods: Option<Vec<Symbol>>,
    ) {
        let is_called = methods.map(|names| any_occurs(names, &[Usage::Member]));
        let needs: Vec<Need> = is_called.into_iter().collect();
        for name in traits {
            let conclusion = Fact::Occurs(name, Usage::Plain);
            self.agenda.add_when(needs.clone(), conclusion);
        }
    }

    /// A trait that its methods have named is named under its other names too.
    fn watch_rename(&mut self, import: ItemId) {
        let item = self.program.item(import);
        if let Some(name) = item.name.filter(|&name| Some(name) != item.target()) {
            let is_named = any_occurs(item.target(), &[Usage::Plain]);
            let conclusion = Fact::Occurs(name, Usage::Plain);
            self.agenda.add_when(vec![is_named], conclusion);
        }
    }

    fn is_for_the_linker(&self, item: ItemId) -> bool {
        let item = self.program.item(item);
        (item.tokens.start..item.keyword)
            .any(|at| LINKER_ATTRIBUTES.contains(&self.program.syntax.text(at)))
    }
}

//! Finds what can matter even though nothing names it, and schedules each for when it does.

use super::agenda::Fact;
use super::impls::{Condition, Impls};
use super::macros::Expansion;
use super::{Chooser, Task};
use crate::bundle::program::{CrateId, ModuleId, Role, SOLUTION};
use crate::bundle::Keep;
use xtask_syntax::{ItemId, ItemKind, Visibility};

/// An item with one of these acts without being named.
const LINKER_ATTRIBUTES: [&str; 4] = [
    "global_allocator",
    "no_mangle",
    "export_name",
    "link_section",
];

impl<'b> Chooser<'_, 'b> {
    pub(super) fn enter_crate(&mut self, krate: CrateId) {
        let program = self.program;
        for item in program.items_of(krate) {
            if krate == SOLUTION || self.keep == Keep::Everything {
                self.agenda.add(Task::Keep(item));
            } else if program.role(item) != Role::Template {
                self.watch(item);
            }
        }
    }

    fn watch(&mut self, item: ItemId) {
        let unit = self.program.unit_of(item);
        match self.program.kind(item) {
            ItemKind::Impl => {
                let condition = self.impls().condition(item);
                let waits_for_a_member = item == unit && self.is_inherent_impl(item);
                self.add_when(
                    condition,
                    if waits_for_a_member {
                        Task::Open(item)
                    } else {
                        Task::Keep(unit)
                    },
                );
            }
            ItemKind::Call => self.watch_call(item, unit),
            // It links the crate, and so brings in whatever that has for the linker.
            ItemKind::ExternCrate if self.links_a_library(item) => {
                self.agenda.add(Task::Keep(unit))
            }
            _ if self.is_for_the_linker(item) => self.agenda.add(Task::Keep(unit)),
            _ => {}
        }
    }

    fn watch_call(&mut self, call: ItemId, unit: ItemId) {
        let program = self.program;
        let expansion = Expansion::of(call, self.names);
        for condition in self.impls().conditions_of_call(call, &expansion) {
            self.add_when(condition, Task::Keep(unit));
        }
        let is_free = program.role(call) == Role::Free;
        let is_for_the_linker = expansion
            .items
            .iter()
            .any(|written| self.is_for_the_linker(written.item));
        if is_for_the_linker || (is_free && expansion.is_hidden) {
            self.agenda.add(Task::Keep(unit));
        } else if is_free && expansion.calls.is_empty() && expansion.names(program).is_empty() {
            // A macro of std or of a registry's crate, such as `compile_error!`.
            self.agenda
                .add_after(Fact::KeptModule(program.module_of(call)), Task::Keep(call));
        }
    }

    fn links_a_library(&mut self, item: ItemId) -> bool {
        self.program.item(item).visibility == Visibility::Private
            && !self.names.import_meaning(item).is_open
    }

    fn is_for_the_linker(&self, item: ItemId) -> bool {
        let item = self.program.item(item);
        (item.tokens.start..item.keyword)
            .any(|at| LINKER_ATTRIBUTES.contains(&self.program.syntax.text(at)))
    }

    fn add_when(&mut self, condition: Condition, task: Task) {
        let needs = condition
            .into_iter()
            .map(|items| items.into_iter().map(Fact::Kept).collect());
        self.agenda.add_after_one_of_each(needs.collect(), task);
    }

    pub(super) fn impls(&mut self) -> Impls<'_, 'b> {
        Impls {
            names: self.names,
            made: &self.made,
        }
    }

    pub(super) fn watch_traits(&mut self, module: ModuleId) {
        for found in self.traits.in_scope(module, self.names, &self.made) {
            let task = Task::Reach(module, found.binding);
            match found.members {
                Some(members) => {
                    let named = members
                        .into_iter()
                        .map(|member| Fact::NamedIn(module, member));
                    self.agenda
                        .add_after_one_of_each(vec![named.collect()], task);
                }
                None => self.agenda.add(task),
            }
        }
    }
}

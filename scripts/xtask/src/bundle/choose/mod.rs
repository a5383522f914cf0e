//! Step 2: chooses the items of the libraries that the solution needs.
//!
//! All of the solution is kept. From there on, what is kept keeps more:
//!
//! | kept code has   | it keeps                                                               |
//! | --------------- | ---------------------------------------------------------------------- |
//! | a path          | all that it can mean, and the imports and modules on the way (`names`) |
//! | a macro call    | the macro, whose rules then count as code of the caller (`macros`)     |
//! | a method's name | the methods of that name, and the traits in scope with one (`traits`)  |
//! | a type or trait | the `impl`s that are of and for nothing but what is kept (`impls`)     |
//!
//! `code` reads what has been kept, `unnamed` watches for what nothing names, and both put tasks on
//! the `agenda`. Every doubt keeps an item: too much costs bytes, but too little could change what
//! the program does.

mod agenda;
mod code;
mod impls;
mod macros;
mod names;
mod traits;
mod unnamed;

pub use names::{MacroSource, Names};

use super::program::{ModuleId, Program, Role, SOLUTION_ROOT};
use super::Keep;
use agenda::{Agenda, Fact};
use anyhow::Result;
use macros::Made;
use names::{Binding, Scope};
use std::collections::{HashMap, HashSet};
use traits::Traits;
use xtask_syntax::{ItemId, ItemKind, Symbol};

/// What is kept, and what writing it has to know about its names.
pub struct Choice {
    /// One for each item.
    pub items: Vec<bool>,
    /// One for each module.
    pub modules: Vec<bool>,
    /// For each module, the crates that its paths start with.
    pub extern_names: Vec<Vec<Symbol>>,
    /// For a unit and a macro that it calls by its bare name.
    pub macro_sources: HashMap<(ItemId, Symbol), MacroSource>,
    /// For each macro, the modules where it runs.
    pub callers: HashMap<ItemId, Vec<ModuleId>>,
}

pub fn choose(names: &mut Names, keep: Keep) -> Result<Choice> {
    let program = names.program;
    let modules = program.modules.len();
    let mut chooser = Chooser {
        program,
        made: macros::declare_made_names(names),
        names,
        keep,
        traits: Traits::new(modules),
        agenda: Agenda::new(),
        has_code: vec![false; modules],
        opened: HashSet::new(),
        routes: HashSet::new(),
        choice: Choice {
            items: vec![false; program.places.len()],
            modules: vec![false; modules],
            extern_names: vec![Vec::new(); modules],
            macro_sources: HashMap::new(),
            callers: HashMap::new(),
        },
    };
    chooser.keep_module(SOLUTION_ROOT);
    while let Some(task) = chooser.agenda.take_ready() {
        chooser.perform(task)?;
    }
    Ok(chooser.choice)
}

enum Task {
    Keep(ItemId),
    /// Keep a binding, and the globs by which a module sees it.
    Reach(ModuleId, Binding),
    /// Keep whatever a name means in a module.
    LookUp(ModuleId, Symbol),
    /// Keep the members of an `impl` or a trait as they come to be named.
    Open(ItemId),
    /// Keep what a macro's rules need when it is called in a module.
    Run(ItemId, ModuleId),
}

struct Chooser<'a, 'b> {
    program: &'b Program,
    names: &'a mut Names<'b>,
    keep: Keep,
    made: HashMap<ItemId, Made>,
    traits: Traits,
    agenda: Agenda<Task>,
    /// For each module, whether any of its code has been read.
    has_code: Vec<bool>,
    opened: HashSet<ItemId>,
    /// The pairs of modules between which the globs have been kept.
    routes: HashSet<(ModuleId, ModuleId)>,
    choice: Choice,
}

impl Chooser<'_, '_> {
    fn perform(&mut self, task: Task) -> Result<()> {
        match task {
            Task::Keep(item) => self.keep_item(item)?,
            Task::Reach(viewer, binding) => self.reach(viewer, binding),
            Task::LookUp(module, name) => {
                for binding in self.names.bindings(module, name) {
                    self.reach(module, binding);
                    for item in self.names.meaning(binding.item).items() {
                        self.run_if_macro(item, module);
                    }
                }
            }
            Task::Open(item) => self.open(item),
            Task::Run(item, module) => {
                let scope = Scope {
                    module,
                    ..self.names.scope_of(item)
                };
                self.read_code(item, scope)?;
            }
        }
        Ok(())
    }

    fn keep_item(&mut self, item: ItemId) -> Result<()> {
        if self.choice.items[item] {
            return Ok(());
        }
        self.choice.items[item] = true;
        let program = self.program;
        let scope = self.names.scope_of(item);
        self.agenda.establish(Fact::Kept(item));
        if let Some(&module) = program.declared.get(&item) {
            self.keep_module(module);
            self.agenda.add(Task::Keep(program.unit_of(item)));
        } else if !program.is_unit(item) {
            // It is read with the code around it, if that is kept.
            return Ok(());
        }
        self.keep_module(scope.module);
        if let Some(parent) = program.item(item).parent {
            self.agenda.add(Task::Keep(parent));
        }
        match program.kind(item) {
            ItemKind::Module | ItemKind::Use => Ok(()),
            ItemKind::Import | ItemKind::Glob | ItemKind::ExternCrate => {
                self.read_import(item, scope)
            }
            // Its imports are lent to the module that defines it, so only there do the paths
            // through them lead on.
            ItemKind::Macro if program.holds(item, ItemKind::Use) => self.read_code(item, scope),
            ItemKind::Macro => Ok(()),
            ItemKind::Impl | ItemKind::Trait => {
                self.open(item);
                self.read_code(item, scope)
            }
            _ => self.read_code(item, scope),
        }
    }

    fn keep_module(&mut self, id: ModuleId) {
        if self.choice.modules[id] {
            return;
        }
        self.choice.modules[id] = true;
        self.agenda.establish(Fact::KeptModule(id));
        let module = &self.program.modules[id];
        match module.declaration {
            Some(declaration) => self.agenda.add(Task::Keep(declaration)),
            None => self.enter_crate(module.krate),
        }
    }

    fn reach(&mut self, viewer: ModuleId, binding: Binding) {
        self.agenda.add(Task::Keep(binding.item));
        let mut pending: Vec<ModuleId> = vec![binding.module];
        while let Some(module) = pending.pop() {
            if module != viewer && !self.routes.contains(&(viewer, module)) {
                self.routes.insert((viewer, module));
                for &glob in &self.names.view(viewer).globs_into[module] {
                    self.agenda.add(Task::Keep(glob));
                    pending.push(self.program.module_of(glob));
                }
            }
        }
    }

    fn open(&mut self, item: ItemId) {
        if self.opened.contains(&item) {
            return;
        }
        self.opened.insert(item);
        let program = self.program;
        let is_inherent = self.is_inherent_impl(item);
        // std calls the methods of its own traits without naming them here.
        let can_lose_methods = is_inherent
            || program.kind(item) == ItemKind::Trait
            || self.impls().is_of_own_trait(item);
        for member in program.syntax.children(item) {
            let can_go = match program.kind(member) {
                ItemKind::Function => can_lose_methods,
                ItemKind::Constant => is_inherent,
                _ => false,
            };
            match (program.role(member), program.item(member).name) {
                (Role::Member, Some(name)) if can_go => {
                    self.agenda.add_after(Fact::Named(name), Task::Keep(member))
                }
                (Role::Member, _) => self.agenda.add(Task::Keep(member)),
                _ => {}
            }
        }
    }

    fn is_inherent_impl(&self, item: ItemId) -> bool {
        self.program.kind(item) == ItemKind::Impl
            && self.program.syntax.impl_header(item).trait_path.is_none()
    }

    fn run_if_macro(&mut self, item: ItemId, module: ModuleId) {
        if self.names.is_macro(item) {
            let callers = self.choice.callers.entry(item).or_default();
            if !callers.contains(&module) {
                callers.push(module);
                self.agenda.add(Task::Run(item, module));
            }
        }
    }
}

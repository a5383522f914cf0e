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
//! Every doubt keeps an item: too much costs bytes, but too little could change what the program does.

mod agenda;
mod impls;
mod macros;
mod names;
mod traits;

pub use names::{MacroSource, Names};

use super::program::{CrateId, Extern, ModuleId, Program, Role, SOLUTION, SOLUTION_ROOT};
use super::Keep;
use agenda::{Agenda, Fact};
use anyhow::{bail, Result};
use impls::{Condition, Impls};
use macros::{Expansion, Made};
use names::{Binding, Scope, Target, Trace};
use std::collections::{HashMap, HashSet};
use traits::Traits;
use xtask_syntax::{ItemId, ItemKind, Mention, Segment, Symbol, Usage};

/// An item with one of these acts without being named.
const LINKER_ATTRIBUTES: [&str; 4] = [
    "global_allocator",
    "no_mangle",
    "export_name",
    "link_section",
];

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

/// Keeping.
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
                let macro_crate = self.program.crate_of(item);
                self.read_code(
                    item,
                    Scope {
                        module,
                        macro_crate,
                    },
                )?;
            }
        }
        Ok(())
    }

    fn keep_item(&mut self, item: ItemId) -> Result<()> {
        if std::mem::replace(&mut self.choice.items[item], true) {
            return Ok(());
        }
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
            // Its imports are lent to the module that defines it, so only there do the paths through them lead on.
            ItemKind::Macro if self.has_imports(item) => self.read_code(item, scope),
            ItemKind::Macro => Ok(()),
            ItemKind::Impl | ItemKind::Trait => {
                self.open(item);
                self.read_code(item, scope)
            }
            _ => self.read_code(item, scope),
        }
    }

    fn has_imports(&self, item: ItemId) -> bool {
        let mut inside = self.program.item(item).descendants.clone();
        inside.any(|inner| self.program.kind(inner) == ItemKind::Use)
    }

    fn keep_module(&mut self, id: ModuleId) {
        if std::mem::replace(&mut self.choice.modules[id], true) {
            return;
        }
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
            if module != viewer && self.routes.insert((viewer, module)) {
                for &glob in &self.names.view(viewer).globs_into[module] {
                    self.agenda.add(Task::Keep(glob));
                    pending.push(self.program.module_of(glob));
                }
            }
        }
    }

    fn open(&mut self, item: ItemId) {
        if !self.opened.insert(item) {
            return;
        }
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

/// Finding what matters even though nothing names it.
impl<'b> Chooser<'_, 'b> {
    fn enter_crate(&mut self, krate: CrateId) {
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

    fn impls(&mut self) -> Impls<'_, 'b> {
        Impls {
            names: self.names,
            made: &self.made,
        }
    }

    fn watch_traits(&mut self, module: ModuleId) {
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

/// Reading kept code.
impl Chooser<'_, '_> {
    /// Reads a unit's tokens, but for those of the units inside it.
    fn read_code(&mut self, unit: ItemId, scope: Scope) -> Result<()> {
        let program = self.program;
        if !std::mem::replace(&mut self.has_code[scope.module], true) {
            self.watch_traits(scope.module);
        }
        let mut unread = program.item(unit).tokens.clone();
        for inner in program.item(unit).descendants.clone() {
            let item = program.item(inner);
            let is_import = matches!(
                item.kind,
                ItemKind::Import | ItemKind::Glob | ItemKind::ExternCrate
            );
            let is_own = program.role(inner) != Role::Disabled && program.unit_of(inner) == unit;
            if is_own && is_import {
                self.read_import(inner, scope)?;
            }
            let is_code = is_own && !is_import && item.kind != ItemKind::Use;
            if !is_code && item.tokens.start >= unread.start {
                self.read_mentions(
                    program.syntax.mentions(unread.start..item.tokens.start),
                    unit,
                    scope,
                )?;
                unread.start = item.tokens.end;
            }
        }
        self.read_mentions(program.syntax.mentions(unread), unit, scope)
    }

    fn read_mentions(&mut self, mentions: Vec<Mention>, unit: ItemId, scope: Scope) -> Result<()> {
        for mention in mentions {
            match mention {
                Mention::Member(name) => {
                    self.agenda.establish(Fact::Named(name));
                    self.agenda.establish(Fact::NamedIn(scope.module, name));
                }
                Mention::Path(path, Usage::Call) => {
                    let path = self.program.called_path(unit, &path);
                    self.read_path(&path, Usage::Call, unit, scope)?;
                }
                Mention::Path(path, usage) => self.read_path(&path, usage, unit, scope)?,
            }
        }
        Ok(())
    }

    fn read_path(
        &mut self,
        path: &[Segment],
        usage: Usage,
        unit: ItemId,
        scope: Scope,
    ) -> Result<()> {
        let trace = self.names.trace(scope, path, usage);
        for item in trace.meaning.items() {
            self.run_if_macro(item, scope.module);
        }
        if let (Usage::Call, &[Segment::Name(name)], Some(source)) =
            (usage, path, trace.macro_source)
        {
            self.choice
                .macro_sources
                .entry((unit, name))
                .and_modify(|known| *known = source.max(*known))
                .or_insert(source);
        }
        self.keep_trace(&trace, path, unit, scope)
    }

    fn read_import(&mut self, import: ItemId, scope: Scope) -> Result<()> {
        let trace = self.names.trace_import(import, scope);
        self.keep_trace(&trace, &self.program.item(import).path, import, scope)
    }

    fn keep_trace(
        &mut self,
        trace: &Trace,
        path: &[Segment],
        item: ItemId,
        scope: Scope,
    ) -> Result<()> {
        for step in &trace.steps {
            self.reach(step.module, step.binding);
        }
        for target in &trace.meaning.targets {
            if let Target::Module(module) = *target {
                self.keep_module(module);
            }
        }
        for &module in &trace.wildcards {
            self.watch_wildcard(module);
        }
        match trace.extern_name {
            Some(name) => self.use_extern(name, path, item, scope.module),
            None => Ok(()),
        }
    }

    /// In `a::$name`, the variable can be any word that is passed to a macro.
    fn watch_wildcard(&mut self, module: ModuleId) {
        for &seen in &self.names.view(module).modules {
            for name in self.names.own_names(seen) {
                self.agenda
                    .add_after(Fact::Named(name), Task::LookUp(module, name));
            }
        }
    }

    fn use_extern(
        &mut self,
        name: Symbol,
        path: &[Segment],
        item: ItemId,
        module: ModuleId,
    ) -> Result<()> {
        let program = self.program;
        match &program.crates[program.modules[module].krate].externs[&name] {
            Extern::Library(library) => self.keep_module(program.crates[*library].root),
            Extern::Std => {}
            Extern::Unavailable(reason) => {
                bail!(
                    "{}: the crate `{}` {reason}",
                    program.location(item),
                    program.syntax.name(name)
                )
            }
        }
        let used = &mut self.choice.extern_names[module];
        if path[0] != Segment::Extern && !used.contains(&name) {
            used.push(name);
        }
        Ok(())
    }
}

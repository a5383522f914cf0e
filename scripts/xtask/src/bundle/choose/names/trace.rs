//! What a path can mean.
//!
//! Unlike rustc, this lets no name shadow another: a path means every item that it could, and all
//! of them are kept. So whichever one rustc picks under Cargo is also there to be picked in the
//! submission.

use super::{Binding, Names, Scope};
use crate::bundle::program::{CrateId, Extern, ModuleId, Role};
use xtask_syntax::{ItemId, ItemKind, Segment, Symbol, Usage};

const STD_MACROS: &str = "assert assert_eq assert_ne cfg concat dbg debug_assert debug_assert_eq debug_assert_ne \
    eprint eprintln format format_args matches panic print println stringify thread_local todo unimplemented \
    unreachable vec write writeln";

#[derive(Clone, Copy, PartialEq)]
pub enum Target {
    Module(ModuleId),
    Item(ItemId),
}

#[derive(Clone, Default)]
pub struct Meaning {
    pub targets: Vec<Target>,
    /// It may also be something that was not read: most often a part of std, or a local variable.
    pub is_open: bool,
}

/// A name was looked up in `module`, and found there or behind its globs.
pub struct Step {
    pub module: ModuleId,
    pub binding: Binding,
}

/// A path's meaning, and the way to it.
#[derive(Default)]
pub struct Trace {
    pub meaning: Meaning,
    pub steps: Vec<Step>,
    /// The name of the crate that it starts with.
    pub extern_name: Option<Symbol>,
    /// For a macro's bare name, how it came into scope, if not by being defined above.
    pub macro_source: Option<MacroSource>,
    /// The modules in which it goes on with a `$variable`.
    pub wildcards: Vec<ModuleId>,
}

/// A call in a macro can have one for each caller. The later ones here need more rewriting, and
/// win.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum MacroSource {
    Std,
    Import,
    /// `#[macro_use] extern crate`.
    Crate(CrateId),
}

impl Meaning {
    fn of(target: Target) -> Self {
        Self {
            targets: vec![target],
            is_open: false,
        }
    }

    fn add(&mut self, other: Meaning) {
        self.is_open |= other.is_open;
        for target in other.targets {
            if !self.targets.contains(&target) {
                self.targets.push(target);
            }
        }
    }

    /// The targets that are not modules.
    pub fn items(&self) -> Vec<ItemId> {
        let mut items = Vec::new();
        for target in &self.targets {
            if let Target::Item(item) = target {
                items.push(*item);
            }
        }
        items
    }
}

impl Names<'_> {
    /// What an import, a glob or an `extern crate` leads to.
    pub fn import_meaning(&mut self, import: ItemId) -> Meaning {
        if let Some(known) = self.imports.get(&import) {
            return known.clone();
        }
        self.trace_import(import, self.scope_of(import)).meaning
    }

    pub fn trace_import(&mut self, import: ItemId, scope: Scope) -> Trace {
        // While it is followed it means nothing: in `mod gcd; use gcd::gcd;` it would lead back to
        // itself.
        let known = self.imports.insert(import, Meaning::default());
        let trace = self.trace(scope, &self.program.item(import).path, Usage::Import);
        self.imports
            .insert(import, known.unwrap_or_else(|| trace.meaning.clone()));
        trace
    }

    pub fn trace(&mut self, scope: Scope, path: &[Segment], usage: Usage) -> Trace {
        let mut trace = Trace::default();
        let rest = match *path {
            [Segment::Extern, Segment::Name(name), ref rest @ ..] => {
                self.start_at_extern(scope, name, &mut trace);
                rest
            }
            [Segment::Name(name), ref rest @ ..] => {
                let usage = if rest.is_empty() {
                    usage
                } else {
                    Usage::Prefix
                };
                self.start_at_name(scope, name, usage, &mut trace);
                rest
            }
            // `extern crate self`
            [Segment::Extern, Segment::This] => {
                self.advance(scope, scope.module, Segment::Crate, usage, &mut trace);
                &[]
            }
            // A variable's value is followed where it is written.
            [Segment::Variable(_) | Segment::Extern, ..] => &[],
            _ => {
                trace.meaning = Meaning::of(Target::Module(scope.module));
                path
            }
        };
        for (index, &segment) in rest.iter().enumerate() {
            trace.meaning.is_open |= trace.meaning.targets.is_empty();
            let usage = if index + 1 == rest.len() {
                usage
            } else {
                Usage::Prefix
            };
            for target in std::mem::take(&mut trace.meaning.targets) {
                match target {
                    Target::Module(module) => {
                        self.advance(scope, module, segment, usage, &mut trace)
                    }
                    // A variant or a method is found through its type.
                    Target::Item(_) => trace.meaning.add(Meaning::of(target)),
                }
            }
        }
        trace.meaning.is_open |= trace.meaning.targets.is_empty();
        trace
    }

    fn start_at_name(&mut self, scope: Scope, name: Symbol, usage: Usage, trace: &mut Trace) {
        self.look_up(scope.module, scope.module, name, usage, trace);
        if matches!(usage, Usage::Call | Usage::Argument | Usage::Import) {
            self.look_up_macro(scope.module, name, trace);
        }
        let krate = &self.program.crates[self.program.modules[scope.module].krate];
        if matches!(usage, Usage::Prefix | Usage::Import) && krate.externs.contains_key(&name) {
            let is_hidden = trace.steps.iter().any(|step| self.is_certain(step.binding));
            if !is_hidden {
                self.start_at_extern(scope, name, trace);
            }
        }
    }

    /// Whether the binding holds in all of its module, being neither lent by a block nor guessed
    /// from a macro.
    pub fn is_certain(&self, binding: Binding) -> bool {
        self.program.role(binding.item) == Role::Free
            && self.program.kind(binding.item) != ItemKind::Call
    }

    fn start_at_extern(&self, scope: Scope, name: Symbol, trace: &mut Trace) {
        let crates = &self.program.crates;
        let Some(found) = crates[self.program.modules[scope.module].krate]
            .externs
            .get(&name)
        else {
            return;
        };
        trace.extern_name = Some(name);
        match *found {
            Extern::Library(library) => trace
                .meaning
                .add(Meaning::of(Target::Module(crates[library].root))),
            Extern::Std | Extern::Unavailable(_) => trace.meaning.is_open = true,
        }
    }

    fn advance(
        &mut self,
        scope: Scope,
        from: ModuleId,
        segment: Segment,
        usage: Usage,
        trace: &mut Trace,
    ) {
        let program = self.program;
        let module = &program.modules[from];
        let next = match segment {
            Segment::Name(name) => return self.look_up(scope.module, from, name, usage, trace),
            Segment::Variable(_) | Segment::Extern => {
                trace.meaning.is_open = true;
                trace.wildcards.push(from);
                return;
            }
            Segment::This => from,
            Segment::Super => {
                if scope.may_be_nested {
                    trace.meaning.add(Meaning::of(Target::Module(from)));
                }
                module.parent.unwrap_or(from)
            }
            Segment::Crate => program.crates[module.krate].root,
            Segment::MacroCrate => program.crates[scope.macro_crate].root,
        };
        trace.meaning.add(Meaning::of(Target::Module(next)));
    }

    fn look_up(
        &mut self,
        viewer: ModuleId,
        module: ModuleId,
        name: Symbol,
        usage: Usage,
        trace: &mut Trace,
    ) {
        let earlier_steps = trace.steps.len();
        for binding in self.bindings(module, name) {
            if !self.can_see(viewer, &binding) {
                continue;
            }
            let mut meaning = self.meaning(binding.item);
            meaning.targets.retain(|&target| self.fits(target, usage));
            if meaning.is_open || !meaning.targets.is_empty() {
                trace.steps.push(Step { module, binding });
                trace.meaning.add(meaning);
            }
        }
        if trace.steps.len() > earlier_steps {
            for binding in self.private_blockers(viewer, module, name) {
                trace.steps.push(Step {
                    module: binding.module,
                    binding,
                });
            }
        }
    }

    pub fn meaning(&mut self, item: ItemId) -> Meaning {
        match self.program.kind(item) {
            ItemKind::Import | ItemKind::Glob | ItemKind::ExternCrate => self.import_meaning(item),
            ItemKind::Module => match self.program.declared.get(&item) {
                Some(&module) => Meaning::of(Target::Module(module)),
                None => Meaning::default(),
            },
            _ => Meaning::of(Target::Item(item)),
        }
    }

    /// Keeps a variable that is called `graph` or `debug` from meaning a module or a macro.
    fn fits(&self, target: Target, usage: Usage) -> bool {
        let Target::Item(item) = target else {
            return matches!(usage, Usage::Prefix | Usage::Import);
        };
        match (usage, self.program.kind(item)) {
            (Usage::Argument | Usage::Import, _) => true,
            (_, ItemKind::Macro) => usage == Usage::Call,
            (Usage::Call, _) => self.is_macro(item),
            (Usage::Prefix, ItemKind::Function | ItemKind::Constant) => false,
            (Usage::Prefix | Usage::Code, _) => true,
        }
    }

    /// Adds the macros that need no import: those defined above, and those of `#[macro_use]`
    /// crates.
    fn look_up_macro(&mut self, module: ModuleId, name: Symbol, trace: &mut Trace) {
        let program = self.program;
        trace.macro_source = Some(if trace.steps.is_empty() {
            MacroSource::Std
        } else {
            MacroSource::Import
        });
        let may_be_stds = trace.steps.is_empty()
            && STD_MACROS
                .split(' ')
                .any(|known| known == program.syntax.name(name));
        for &item in self.macros.get(&name).map_or(&[][..], Vec::as_slice) {
            if program.is_within(module, program.macro_scope(program.module_of(item))) {
                let binding = self.binding(item);
                trace.steps.push(Step {
                    module: binding.module,
                    binding,
                });
                trace.meaning.add(Meaning::of(Target::Item(item)));
                // It may be defined further down, or in another block, and so hide nothing here.
                if !may_be_stds {
                    trace.macro_source = None;
                }
            }
        }
        for &source in &program.crates[program.modules[module].krate].macro_sources {
            if trace.steps.is_empty() {
                self.look_up(
                    module,
                    program.crates[source].root,
                    name,
                    Usage::Call,
                    trace,
                );
                if !trace.steps.is_empty() {
                    trace.macro_source = Some(MacroSource::Crate(source));
                }
            }
        }
    }
}

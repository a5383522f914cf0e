//! Reads kept code, and keeps what it mentions.

use super::agenda::Fact;
use super::names::{Scope, Target, Trace};
use super::{Chooser, Task};
use crate::bundle::program::{Extern, ModuleId, Role};
use anyhow::{bail, Result};
use xtask_syntax::{ItemId, ItemKind, Mention, Segment, Symbol, Usage};

impl Chooser<'_, '_> {
    /// Reads a unit's tokens, but for those of the units inside it.
    pub(super) fn read_code(&mut self, unit: ItemId, scope: Scope) -> Result<()> {
        let program = self.program;
        if !self.has_code[scope.module] {
            self.has_code[scope.module] = true;
            self.watch_traits(scope.module);
            // std's `write!` calls any method of this name.
            if let Some(name) = program.syntax.symbol("write_fmt") {
                self.name_member(name, scope.module);
            }
        }
        let may_be_nested = program.holds(unit, ItemKind::Module);
        let scope = Scope {
            may_be_nested,
            ..scope
        };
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
                Mention::Member(name) => self.name_member(name, scope.module),
                Mention::Path(path, Usage::Call) => {
                    let path = self.program.called_path(unit, &path);
                    self.read_path(&path, Usage::Call, unit, scope)?;
                }
                Mention::Path(path, usage) => self.read_path(&path, usage, unit, scope)?,
            }
        }
        Ok(())
    }

    fn name_member(&mut self, name: Symbol, module: ModuleId) {
        self.agenda.establish(Fact::Named(name));
        self.agenda.establish(Fact::NamedIn(module, name));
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
            let known = self
                .choice
                .macro_sources
                .entry((unit, name))
                .or_insert(source);
            *known = source.max(*known);
        }
        self.keep_trace(&trace, path, unit, scope)
    }

    pub(super) fn read_import(&mut self, import: ItemId, scope: Scope) -> Result<()> {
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

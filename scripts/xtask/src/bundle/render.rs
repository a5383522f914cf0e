//! Writes the submission: the solution with its lines in place, its own modules, then `common`.

use super::listing::Listing;
use super::modules::{lineage, Edit, Id, Kept, Macro, Module, Target, SOLUTION};
use super::needs::Resolver;
use super::{syntax, Inputs};
use anyhow::{ensure, Result};
use proc_macro2::Literal;
use std::collections::BTreeSet;

pub struct Renderer<'a> {
    pub modules: &'a [Module],
    pub resolver: &'a Resolver<'a>,
    pub kept: &'a Kept,
    pub inputs: &'a mut Inputs,
}

impl Renderer<'_> {
    pub fn submission(&mut self) -> Result<Listing> {
        let mut out = Listing::default();
        self.body(SOLUTION, &mut out)?;
        for id in (1..self.modules.len())
            .filter(|&id| self.moves_below(id))
            .collect::<Vec<Id>>()
        {
            out.end_line();
            out.push("\n");
            self.module(id, &mut out)?;
            out.push("\n");
        }
        if let Some(&common) = self.kept.first() {
            out.end_line();
            out.push(&self.std_macros_restored());
            out.push(if self.is_wrapped() {
                "\n#[allow(unused)]\nuse library::*;\n"
            } else {
                "\n"
            });
            out.push("#[allow(warnings, unused, unsafe_code)]\n");
            out.push(if self.is_wrapped() {
                "mod library { pub mod common {"
            } else {
                "mod common {"
            });
            self.body(common, &mut out)?;
            out.push(if self.is_wrapped() { "}}\n" } else { "}\n" });
        }
        Ok(out)
    }

    fn solution(&self) -> impl Iterator<Item = &Module> {
        self.modules.iter().filter(|module| !module.in_common)
    }

    /// A solution that binds the name, as `use common::{self}` does, gets it by a glob, which cannot clash.
    fn is_wrapped(&self) -> bool {
        let mut bindings = self
            .solution()
            .filter_map(|module| module.facts.names.get("common"))
            .flatten();
        bindings.any(|binding| !matches!(binding.target, Target::Value))
    }

    fn with_paths(&self, text: &str) -> String {
        text.replace(
            "{common}",
            if self.is_wrapped() {
                "crate::library::common"
            } else {
                "crate::common"
            },
        )
    }

    fn has_own_file(&self, id: Id) -> bool {
        self.modules[id]
            .parent
            .is_some_and(|parent| self.modules[parent].source.path != self.modules[id].source.path)
    }

    /// The solution's macros that are still in scope at the end of its file, and so in whatever is put there.
    fn leaking_macros(&self) -> impl Iterator<Item = &Macro> {
        let shares = |id: Id| id == SOLUTION || self.modules[id].facts.macro_use;
        let sharing = (0..self.modules.len()).filter(move |&id| {
            !self.modules[id].in_common && lineage(self.modules, id).all(shares)
        });
        sharing.flat_map(|id| &self.modules[id].facts.macros)
    }

    /// Whether a file of the solution means the same at the end, where it leaves the line numbers alone.
    fn moves_below(&self, id: Id) -> bool {
        let inside = || {
            (id..self.modules.len())
                .filter(|&inner| lineage(self.modules, inner).any(|outer| outer == id))
        };
        self.modules[id].parent == Some(SOLUTION)
            && self.has_own_file(id)
            && !self.modules[id].facts.macro_use
            && !self.leaking_macros().any(|later| {
                later.next_module > id
                    && inside().any(|inner| self.modules[inner].facts.calls(&later.name))
            })
    }

    fn module(&mut self, id: Id, out: &mut Listing) -> Result<()> {
        let facts = &self.modules[id].facts;
        out.push(&self.with_paths(&format!(
            "{}{}mod {} {{",
            facts.attributes, facts.visibility, facts.name
        )));
        if !self.modules[id].in_common {
            out.push("\n");
        }
        self.body(id, out)?;
        out.end_line();
        out.push("}");
        Ok(())
    }

    fn body(&mut self, id: Id, out: &mut Listing) -> Result<()> {
        let Module {
            source,
            body,
            in_common,
            facts,
            ..
        } = &self.modules[id];
        let mut at = body.start;
        if *in_common {
            out.start_block();
        }
        if let Some(import) = self.import_of_common(id) {
            out.copy(source, at..facts.opening);
            out.push(import);
            at = facts.opening;
        }
        for (span, edit) in &facts.edits {
            let is_needed = |import: &&syntax::Import| {
                self.resolver
                    .trace(id, &import.path)
                    .passed
                    .is_subset(self.kept)
            };
            let (span, text) = match edit {
                Edit::Replace(text) => (span, self.with_paths(text)),
                Edit::Module(child, cut) if *in_common && !self.kept.contains(child) => {
                    (cut, String::new())
                }
                Edit::Module(child, _) if self.moves_below(*child) => (
                    span,
                    format!("/* mod {} is below */", self.modules[*child].facts.name),
                ),
                Edit::Module(child, _)
                    if source.path == self.modules[SOLUTION].source.path
                        && self.has_own_file(*child) =>
                {
                    let mut whole = Listing::default();
                    self.module(*child, &mut whole)?;
                    out.copy(source, at..span.start);
                    out.squeeze(whole);
                    at = span.start;
                    (span, String::new())
                }
                Edit::Module(child, _) => {
                    out.copy(source, at..span.start);
                    let render = if *in_common || self.has_own_file(*child) {
                        Self::module
                    } else {
                        Self::body
                    };
                    render(self, *child, out)?;
                    at = span.end;
                    continue;
                }
                Edit::Exports(head, imports, cut) => {
                    let line = |import: &syntax::Import| match import.text.strip_prefix("crate") {
                        Some(rest) if import.path[0] == "crate" => {
                            format!("{head}{{common}}{rest};")
                        }
                        _ => format!("{head}{};", import.text),
                    };
                    let lines: Vec<String> = imports.iter().filter(is_needed).map(line).collect();
                    (
                        if lines.is_empty() { cut } else { span },
                        self.with_paths(&lines.join(" ")),
                    )
                }
                Edit::Call(name, in_exported) => (
                    span,
                    self.with_paths(self.path_before_call(id, name, *in_exported)),
                ),
                Edit::CallersCrate(name) => {
                    let mut callers = self
                        .kept
                        .iter()
                        .map(|&id| &self.modules[id])
                        .chain(self.solution())
                        .filter(|caller| caller.facts.calls(name));
                    let from_common = callers.next().is_some_and(|caller| caller.in_common);
                    let place = source.place(span.start);
                    ensure!(
                        callers.all(|caller| caller.in_common == from_common),
                        "{place}: write `$crate` in this macro"
                    );
                    (
                        span,
                        self.with_paths(if from_common { "{common}" } else { "crate" }),
                    )
                }
                // rustc knows whether a missing file matters.
                Edit::Include(path, _) if !self.inputs.exists(path) => continue,
                Edit::Include(path, true) => (
                    span,
                    Literal::byte_string(&self.inputs.read(path)?).to_string(),
                ),
                Edit::Include(path, false) => (span, format!("{:?}", self.inputs.read_text(path)?)),
            };
            if text == source.text[span.clone()] {
                continue;
            }
            out.copy(source, at..span.start.max(at));
            out.push_for(source, span.start, &text);
            if !in_common {
                out.push(&"\n".repeat(source.text[span.clone()].matches('\n').count()));
            }
            at = span.end.clamp(at, body.end);
        }
        out.copy(source, at..body.end);
        if *in_common {
            out.end_line();
            out.push(&self.macro_exports(id));
        }
        Ok(())
    }

    /// Under Cargo, `common` is in scope everywhere. Here, an inner module has to import it.
    fn import_of_common(&self, id: Id) -> Option<&'static str> {
        let module = &self.modules[id];
        let names_it = |path: &syntax::Path| path.len() > 1 && path[0] == "common";
        let (named, maybe) = (
            module.facts.mentions.iter().any(names_it),
            module.facts.expanded.iter().any(names_it),
        );
        let import = match (self.is_wrapped(), named) {
            (true, _) => "#[allow(unused)] use crate::library::*; ",
            (_, false) => "#[allow(unused)] use crate::common; ",
            _ => "use crate::common; ",
        };
        ((named || maybe) && id != SOLUTION && !module.in_common && !self.kept.is_empty())
            .then_some(import)
    }

    /// Gives `common` back the std macros that the solution has redefined.
    fn std_macros_restored(&self) -> String {
        let is_called = |name: &&str| {
            self.kept
                .iter()
                .any(|&id| self.modules[id].facts.calls(name))
        };
        let names: BTreeSet<&str> = self
            .leaking_macros()
            .map(|leaking| leaking.name.as_str())
            .filter(is_called)
            .collect();
        let restore = |name| {
            format!("#[allow(unused)] macro_rules! {name} {{ ($($all:tt)*) => {{ ::std::{name}! {{ $($all)* }} }} }}\n")
        };
        names.iter().map(restore).collect()
    }

    /// What makes a macro's bare name mean what it does under Cargo.
    fn path_before_call(&self, id: Id, name: &str, in_exported: bool) -> &'static str {
        if self.modules[id].in_common && !in_exported {
            // An imported macro would be ambiguous with the solution's of the same name.
            let definers = || self.resolver.trace(id, &[name.to_owned()]).owners;
            let is_imported = || {
                definers()
                    .iter()
                    .any(|&owner| owner != id && self.modules[owner].facts.defines(name))
            };
            return if self.leaking_macros().any(|leaking| leaking.name == name) && is_imported() {
                "self::"
            } else {
                ""
            };
        }
        let mut macros = self
            .kept
            .iter()
            .flat_map(|&id| &self.modules[id].facts.macros);
        let is_imported = self.modules[SOLUTION].facts.imports_all_macros
            && macros.any(|defined| defined.exported && defined.name == name)
            && !self.solution().any(|module| module.facts.defines(name));
        if is_imported {
            "{common}::"
        } else {
            ""
        }
    }

    /// Stands in for `#[macro_export]`, which would put the macros in the solution's own root. They are handed
    /// up through a module of their own, where no function or module of the same name gets in the way.
    fn macro_exports(&self, id: Id) -> String {
        let exports = |id: Id| {
            self.modules[id]
                .facts
                .macros
                .iter()
                .filter(|defined| defined.exported)
        };
        let own =
            exports(id).map(|own| format!("    {}pub(crate) use {};\n", own.conditions, own.name));
        let exporters = self
            .kept
            .iter()
            .filter(|&&inner| exports(inner).next().is_some());
        let is_child = |&outer: &Id| self.modules[outer].parent == Some(id);
        let children: Kept = exporters
            .filter_map(|&inner| lineage(self.modules, inner).find(is_child))
            .collect();
        let handed_up = children
            .iter()
            .map(|&child| &self.modules[child].facts)
            .map(|child| {
                let conditions = child.attributes.replace("#[macro_use] ", "");
                format!(
                    "    {conditions}pub(crate) use super::{}::__macros::*;\n",
                    child.name
                )
            });
        let lines: String = own.chain(handed_up).collect();
        let at_root = if self.modules[id].parent.is_none() {
            "pub(crate) use self::__macros::*;\n"
        } else {
            ""
        };
        if lines.is_empty() {
            lines
        } else {
            format!("pub(crate) mod __macros {{\n{lines}}}\n{at_root}")
        }
    }
}

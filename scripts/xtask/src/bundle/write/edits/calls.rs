//! Edits to macro calls.

use super::{Editor, Passage};
use crate::bundle::choose::MacroSource;
use crate::bundle::program::{CrateId, SOLUTION};
use anyhow::Result;
use std::path::PathBuf;
use xtask_syntax::{literal, FileId, ItemId, Segment};

impl Editor<'_> {
    pub(super) fn call(&mut self, id: ItemId, krate: CrateId, out: &mut Passage) -> Result<()> {
        let item = self.program.item(id);
        if let (Some(text), Some(arguments)) = (self.outside_input(id)?, &item.body) {
            out.replace(item.keyword..arguments.end + 1, &text);
        } else if let Some(path) = self.path_before_call(id, krate) {
            out.insert(item.keyword, &format!("{path}::"));
        }
        Ok(())
    }

    /// What replaces a macro of std that reads something which the judge will not have.
    fn outside_input(&mut self, call: ItemId) -> Result<Option<String>> {
        let syntax = &self.program.syntax;
        let name = match syntax.items[call].path[..] {
            [Segment::Name(name)] if !self.names.has_macro(name) => syntax.name(name),
            [.., Segment::Name(from), Segment::Name(name)]
                if matches!(syntax.name(from), "std" | "core") =>
            {
                syntax.name(name)
            }
            _ => return Ok(None),
        };
        match name {
            "include_str" | "include_bytes" => self.included(call, name),
            "include" => Ok(Some(refusal(
                name,
                "cannot be bundled; use `mod` or `include_str!`",
            ))),
            "env" | "option_env" => Ok(Some(refusal(
                name,
                "reads the compiler's environment, which differs on the judge",
            ))),
            _ => Ok(None),
        }
    }

    fn included(&mut self, call: ItemId, name: &str) -> Result<Option<String>> {
        let item = self.program.item(call);
        let argument = item
            .body
            .as_ref()
            .map_or("", |body| self.program.syntax.text(body.start));
        let Some(relative) = literal::value(argument) else {
            return Ok(Some(refusal(
                name,
                "can be bundled only with a plain string as its path",
            )));
        };
        let [folder] = &self.folders_of_callers(call)[..] else {
            return Ok(Some(refusal(
                name,
                "can be bundled only in a macro whose callers share a folder",
            )));
        };
        let path = folder.join(relative);
        // rustc knows whether a missing file matters.
        if !self.inputs.exists(&path) {
            return Ok(None);
        }
        Ok(Some(match name {
            "include_str" => format!("{:?}", self.inputs.read_text(&path)?),
            _ => format!("b\"{}\"", self.inputs.read(&path)?.escape_ascii()),
        }))
    }

    /// In a macro's rules, rustc takes a path as relative to the file that calls the macro.
    fn folders_of_callers(&self, call: ItemId) -> Vec<PathBuf> {
        let program = self.program;
        let files: Vec<FileId> = match self.choice.callers.get(&program.unit_of(call)) {
            Some(callers) => callers
                .iter()
                .map(|&caller| program.modules[caller].file)
                .collect(),
            None => vec![program.item(call).file],
        };
        let mut folders: Vec<PathBuf> = files
            .into_iter()
            .map(|file| program.sources[file].path.with_file_name(""))
            .collect();
        folders.dedup();
        folders
    }

    /// What makes a macro's bare name mean what it does under Cargo.
    fn path_before_call(&self, call: ItemId, krate: CrateId) -> Option<String> {
        let program = self.program;
        let [Segment::Name(name)] = program.item(call).path[..] else {
            return None;
        };
        let unit = program.unit_of(call);
        if program.has_local_inner_macros(unit) {
            return self.links.path_of(krate);
        }
        match self.choice.macro_sources.get(&(unit, name))? {
            MacroSource::Crate(source) => self.links.path_of(*source),
            // It would be ambiguous with the solution's macro of the same name.
            MacroSource::Import if krate != SOLUTION && self.macros.is_leaking(name) => {
                (!program.is_exported_macro(unit)).then(|| "self".to_owned())
            }
            MacroSource::Import | MacroSource::Std => None,
        }
    }
}

/// An error that stops the build only if rustc compiles the call, which a `cfg` may prevent.
fn refusal(name: &str, reason: &str) -> String {
    format!("compile_error!(\"`{name}!` {reason}\")")
}

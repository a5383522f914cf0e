//! The macros of std that read something which the judge will not have.

use super::Writer;
use anyhow::Result;
use std::collections::BTreeSet;
use std::path::PathBuf;
use xtask_syntax::{literal, ItemId};

impl Writer<'_> {
    /// What replaces the call, if it is one of them.
    pub(super) fn outside_input(&mut self, call: ItemId) -> Result<Option<String>> {
        let syntax = &self.program.syntax;
        let path = &syntax.items[call].path;
        let Some(&symbol) = path.last() else {
            return Ok(None);
        };
        let is_stds =
            || self.index.leads_out(path[0], call) || self.index.macros(symbol).is_empty();
        let name = syntax.name(symbol);
        Ok(match name {
            "include_str" | "include_bytes" if is_stds() => self.included(call, name)?,
            "include" if is_stds() => {
                refusal(name, "cannot be bundled. Use `mod` or `include_str!`")
            }
            "env" | "option_env" if is_stds() => refusal(
                name,
                "reads the compiler's environment, which differs on the judge",
            ),
            _ => None,
        })
    }

    fn included(&mut self, call: ItemId, name: &str) -> Result<Option<String>> {
        let program = self.program;
        let argument = program.syntax.text(self.body_of(call).start);
        let Some(relative) = literal::value(argument) else {
            return Ok(refusal(
                name,
                "can be bundled only with a plain string as its path",
            ));
        };
        // In a macro's rules, rustc takes a path as relative to the file that calls the macro.
        let callers = self.sites_of(call).into_iter();
        let files = callers.map(|site| &program.source_of(program.item(site).keyword).path);
        let paths: BTreeSet<PathBuf> = files
            .map(|file| file.with_file_name("").join(&relative))
            .collect();
        let Some(path) = paths.first().filter(|_| paths.len() == 1) else {
            return Ok(refusal(
                name,
                "can be bundled only in a macro whose callers share a folder",
            ));
        };
        // rustc knows whether a missing file matters.
        if !self.inputs.exists(path) {
            return Ok(None);
        }
        Ok(Some(match name {
            "include_str" => format!("{:?}", self.inputs.read_text(path)?),
            _ => format!("b\"{}\"", self.inputs.read(path)?.escape_ascii()),
        }))
    }
}

/// An error that stops the build only if rustc compiles the call, which a `cfg` may prevent.
fn refusal(name: &str, reason: &str) -> Option<String> {
    Some(format!("compile_error!(\"`{name}!` {reason}\")"))
}

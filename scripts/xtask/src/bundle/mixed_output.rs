//! std's `print!` and `println!` would overtake what waits in `common`'s output buffer. That can
//! pass every sample and still be wrong, so a program that has both is refused.

use super::choose::Choice;
use super::expansion::Expansions;
use super::index::Index;
use anyhow::{bail, Result};
use xtask_syntax::{ItemId, ItemKind, Usage};

/// What `common` calls the one way to the buffer, and the macros that it renames to std's names.
const BUFFER: &str = "standard_output";
const BUFFERED_MACROS: [&str; 2] = ["buffered_print", "buffered_println"];

pub struct Outputs<'a> {
    pub index: &'a Index<'a>,
    pub expansions: &'a Expansions,
}

/// A call of a macro that prints.
#[derive(Clone, Copy)]
struct Print {
    call: ItemId,
    /// The call itself, or the one that runs the macro which it is part of.
    site: ItemId,
}

#[derive(Clone, Copy, PartialEq)]
enum Destination {
    Std,
    Buffer,
}

impl Outputs<'_> {
    /// `kept` goes into the submission. It has more than is `needed` on a second try.
    pub fn refuse_mixture(&self, needed: &Choice, kept: &Choice) -> Result<()> {
        if !self.has_buffer(needed) {
            return Ok(());
        }
        let Some(Print { call, site }) = self.first_print(Destination::Std, kept) else {
            return Ok(());
        };
        // An unused import keeps the buffer too.
        if self.first_print(Destination::Buffer, needed).is_none() && !self.makes_printer(needed) {
            return Ok(());
        }
        let program = self.index.program;
        let place = program.location(program.item(site).keyword);
        let name = program
            .syntax
            .name(program.item(call).path[program.item(call).path.len() - 1]);
        let common = match program.crates[program.crate_of(site)].name.as_str() {
            "common" => "crate",
            _ => "common",
        };
        bail!(
            "{place}: this calls std's `{name}!`, and the program also prints through common's \
             buffer, so the lines could come out in the wrong order. Add this line to that module, \
             and write no `std::` before the macro:\n    use {common}::buffered::{{print, println}};"
        )
    }

    fn has_buffer(&self, choice: &Choice) -> bool {
        let program = self.index.program;
        let functions = program
            .syntax
            .symbol(BUFFER)
            .map(|name| self.index.named(name));
        functions
            .into_iter()
            .flatten()
            .any(|item| choice.has(item) && program.crates[program.crate_of(item)].name == "common")
    }

    /// Whether kept code has a `Printer::stdout`, under any name for the printer.
    fn makes_printer(&self, choice: &Choice) -> bool {
        let syntax = &self.index.program.syntax;
        let kept = self
            .index
            .program
            .all_items()
            .filter(|&item| choice.has(item));
        let mut mentions = kept.flat_map(|item| syntax.mentions(item));
        mentions.any(|mention| {
            let at = mention.at;
            let is_method = mention.usage == Usage::Member && syntax.is(at - 1, "::");
            is_method && syntax.is(at, "stdout") && !syntax.is(at - 2, "io")
        })
    }

    fn first_print(&self, destination: Destination, choice: &Choice) -> Option<Print> {
        let program = self.index.program;
        for (&site, expansion) in self.expansions.iter().filter(|(&site, _)| choice.has(site)) {
            for call in [site].into_iter().chain(expansion.all_items(site, program)) {
                let print = Print { call, site };
                if self.destination(print) == Some(destination) {
                    return Some(print);
                }
            }
        }
        None
    }

    /// `None` if it is no call of either kind of macro.
    fn destination(&self, print: Print) -> Option<Destination> {
        let program = self.index.program;
        let syntax = &program.syntax;
        let call = program.item(print.call);
        let name = call.target().filter(|_| call.kind == ItemKind::Call)?;
        let has_stds_name = matches!(syntax.name(name), "print" | "println");
        if has_stds_name && self.is_stds(print) {
            return Some(Destination::Std);
        }
        let is_buffered = |item: ItemId| {
            let name = program.item(item).name;
            name.is_some_and(|name| BUFFERED_MACROS.contains(&syntax.name(name)))
        };
        let is_inside_them = syntax.macro_around(print.call).is_some_and(is_buffered);
        let mut macros = self.index.macros_at(name, print.site).into_iter();
        (macros.any(is_buffered) && !is_inside_them).then_some(Destination::Buffer)
    }

    fn is_stds(&self, Print { call, site }: Print) -> bool {
        let program = self.index.program;
        let [name] = program.item(call).path[..] else {
            return self.index.leads_out(program.item(call).path[0], site);
        };
        // The rules of a macro see the imports of the place where it is called.
        let mut nearby = self.index.around(site, name).to_vec();
        let in_rules = self.index.around(call, name).iter();
        nearby.extend(in_rules.filter(|&&item| program.syntax.is_in_macro(item)));
        let is_imported = nearby.iter().any(|&item| match program.kind(item) {
            ItemKind::Import => !self.index.is_foreign_import(item),
            kind => kind == ItemKind::Macro,
        });
        let sources = &program.crates[program.crate_of(site)].macro_sources;
        let is_users_own = self.index.macros(name).into_iter().any(|item| {
            let is_linked = sources.contains(&program.crate_of(item));
            program.item(item).name == Some(name) && (is_linked || program.sees_macro(site, item))
        });
        !is_imported && !is_users_own
    }
}

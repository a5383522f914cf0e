//! std's `print!` and `println!` would overtake what waits in `common`'s output buffer. That can
//! pass every sample and still be wrong, so a program that has both is refused. So is one that has
//! the buffered macros and goes on using std's `stdout()` as if they were std's.

use super::choose::Choice;
use super::expansion::Expansions;
use super::index::Index;
use super::macro_origin::MacroOrigin;
use super::program::SOLUTION;
use anyhow::{bail, Result};
use xtask_syntax::{ItemId, ItemKind, Mention, Symbol, TokenId, TokenKind};

/// What `common` calls the one way to the buffer, and the macros that it renames to std's names.
const BUFFER: &str = "standard_output";
const BUFFERED_MACROS: [&str; 2] = ["buffered_print", "buffered_println"];
const STD_MACROS: [&str; 2] = ["print", "println"];
const WRITING_WORDS: [&str; 4] = ["BufWriter", "write", "writeln", "write_all"];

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
        let buffered = || self.first_print(Destination::Buffer, needed);
        if let Some(Print { call, site }) = self.first_print(Destination::Std, kept) {
            // An unused import keeps the buffer too.
            if buffered().is_some() || self.makes_printer(needed) {
                bail!(self.advice(call, site));
            }
        }
        if let Some(at) = self.own_use_of_stdout().filter(|_| buffered().is_some()) {
            bail!(
                "{}: this uses std's `stdout()`, but `print!` and `println!` go through common's \
                 buffer here, which std can neither flush nor keep in order. Remove the import of \
                 `common::buffered`, or read and print only with common",
                self.index.program.location(at)
            );
        }
        Ok(())
    }

    /// Where the solution calls std's `stdout()`, if it may write there or wait for a reply.
    fn own_use_of_stdout(&self) -> Option<TokenId> {
        let program = self.index.program;
        let syntax = &program.syntax;
        let tokens = program.crates[SOLUTION].tokens.clone();
        let call_of = |name: &str| {
            let is_function =
                |at| !syntax.is(at - 1, "::") || !self.may_be_type(at - 2, &["Printer", "Scanner"]);
            tokens
                .clone()
                .find(|&at| syntax.is(at, name) && syntax.is(at + 1, "(") && is_function(at))
        };
        let writes = WRITING_WORDS
            .iter()
            .any(|word| syntax.contains(tokens.clone(), word));
        call_of("stdout").filter(|_| writes || call_of("stdin").is_some())
    }

    fn advice(&self, call: ItemId, site: ItemId) -> String {
        let program = self.index.program;
        let place = program.location(program.item(site).keyword);
        let krate = program.crate_of(site);
        let is_in_common = program.crates[krate].name == "common";
        let common = if is_in_common { "crate" } else { "common" };
        let mut advice = format!(
            "{place}: this calls std's `print!` or `println!`, and the program also prints through \
             common's buffer. The lines could come out in the wrong order. Add this import to that \
             module:\n    use {common}::buffered::{{print, println}};"
        );
        if program.item(call).path.len() > 1 {
            advice += "\nThen remove the `std::` before the macro.";
        }
        if krate != SOLUTION && !is_in_common {
            advice += "\nThat library must then depend on common. If you cannot edit it, print with \
                       `Printer::new(std::io::stdout())` and no buffered macros, and keep the order yourself.";
        }
        advice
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
        let program = self.index.program;
        let syntax = &program.syntax;
        let kept = program.all_items().filter(|&item| choice.has(item));
        let mut mentions = kept.flat_map(|item| syntax.mentions(item));
        mentions.any(|Mention { at, .. }| {
            syntax.is(at, "stdout")
                && syntax.is(at - 1, "::")
                && self.may_be_type(at - 2, &["Printer"])
        })
    }

    /// Whether the word before a `::` may stand for one of these types.
    fn may_be_type(&self, at: TokenId, names: &[&str]) -> bool {
        let program = self.index.program;
        let mut types = self
            .index
            .named(program.syntax.tokens[at].symbol)
            .into_iter();
        program.syntax.kind(at) != TokenKind::Name
            || types.any(|item| self.is_named(item, names) || program.kind(item) == ItemKind::Alias)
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

    /// `None` if it is no call of either kind of macro, in the judge's build.
    fn destination(&self, Print { call, site }: Print) -> Option<Destination> {
        let program = self.index.program;
        let item = program.item(call);
        let name = item.target().filter(|_| item.kind == ItemKind::Call)?;
        let is_buffered = |definition: ItemId| self.is_named(definition, &BUFFERED_MACROS);
        let is_stds_name = |name: Symbol| STD_MACROS.contains(&program.syntax.name(name));
        let is_inside_buffered = program.syntax.macro_around(call).is_some_and(is_buffered);
        if is_inside_buffered
            || program.is_off_on_the_judge(call)
            || program.is_off_on_the_judge(site)
        {
            return None;
        }
        let origin = match item.path[..] {
            [_] => self.index.macro_origin(name, call, site),
            _ if self.index.leads_out(item.path[0], site) => MacroOrigin::Std(name),
            _ => MacroOrigin::Imported,
        };
        match origin {
            MacroOrigin::Above => None,
            MacroOrigin::Std(original) => is_stds_name(original).then_some(Destination::Std),
            // To rustc it is ambiguous, and the same import mends that.
            MacroOrigin::Glob if is_stds_name(name) => Some(Destination::Std),
            _ => (self.index.macros(name).into_iter().any(is_buffered))
                .then_some(Destination::Buffer),
        }
    }

    fn is_named(&self, item: ItemId, names: &[&str]) -> bool {
        let syntax = &self.index.program.syntax;
        let name = syntax.items[item].name;
        name.is_some_and(|name| names.contains(&syntax.name(name)))
    }
}

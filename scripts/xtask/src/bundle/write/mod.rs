//! Step 3: writes the submission.
//!
//! ```text
//! fn main() { ... }        the solution's main file, with every line in its place
//! // Library code follows.
//! pub mod common { ... }   a module for each library
//! ```
//!
//! This file walks the kept items. `links`, `macros` and `edits` say what must change for several
//! crates to mean the same as one, and `output` lays out the text.

mod edits;
mod includes;
mod links;
mod macros;
mod output;

use super::choose::Choice;
use super::expansion::Expansions;
use super::index::Index;
use super::program::{Program, SOLUTION, SOLUTION_ROOT};
use super::{Inputs, Layout, Listing, Request};
use anyhow::Result;
use links::Links;
use macros::Macros;
use output::{Output, Style};
use std::ops::Range;
use xtask_syntax::{ItemId, ItemKind, TokenId};

const LIBRARY_COMMENT: &str = "// Library code follows, cut down to what the solution above uses.";

pub fn write(
    index: &Index,
    expansions: &Expansions,
    choice: &Choice,
    request: &Request,
    inputs: &mut Inputs,
) -> Result<Listing> {
    let program = index.program;
    let mut writer = Writer {
        program,
        index,
        expansions,
        choice,
        links: Links::new(program, choice),
        macros: Macros::new(program, choice),
        layout: request.layout,
        is_2024: request.edition >= "2024",
        inputs,
        output: Output::new(program),
    };
    writer.solution()?;
    writer.libraries()?;
    Ok(writer.output.finish())
}

struct Writer<'a> {
    program: &'a Program,
    index: &'a Index<'a>,
    expansions: &'a Expansions,
    choice: &'a Choice,
    links: Links<'a>,
    macros: Macros,
    layout: Layout,
    is_2024: bool,
    inputs: &'a mut Inputs,
    output: Output<'a>,
}

impl Writer<'_> {
    fn solution(&mut self) -> Result<()> {
        let body = self.body_of(SOLUTION_ROOT);
        self.output.start_main_file(body.start - 1);
        self.tokens(body.clone(), SOLUTION_ROOT)?;
        self.output.gap_before(body.end);
        Ok(())
    }

    fn libraries(&mut self) -> Result<()> {
        let libraries = self.links.libraries();
        if libraries.is_empty() {
            return Ok(());
        }
        let lints = self.allowed_lints();
        self.output.start_paragraph();
        self.output.own_line(LIBRARY_COMMENT);
        self.output.own_line(&self.std_macros_restored());
        self.output.style = match self.layout {
            Layout::Compact => Style::Compact,
            Layout::Readable => Style::Readable,
        };
        for (root, name) in libraries {
            self.output.own_text(&format!("{lints} pub mod {name}"));
            self.file_in_braces(root)?;
            self.output.own_text("\n");
        }
        let imports = self.links.imports(SOLUTION_ROOT);
        self.output.own_line(&imports);
        self.output.own_line(&self.links.doors(&lints));
        Ok(())
    }

    /// What the solution denies would apply to the libraries too, as it does not under Cargo.
    fn allowed_lints(&self) -> String {
        let syntax = &self.program.syntax;
        let mut lints = "warnings,unused,".to_owned();
        if self.is_2024 {
            lints += "static_mut_refs,";
        }
        for attribute in syntax.attributes(SOLUTION_ROOT) {
            for at in attribute.tokens {
                if syntax.is(at, "deny") && syntax.is(at + 1, "(") {
                    lints.extend(syntax.inside(at + 1).map(|at| syntax.text(at)));
                    lints = lints.trim_end_matches(',').to_owned() + ",";
                }
            }
        }
        format!("#[allow({})]", lints.trim_end_matches(','))
    }

    /// Writes tokens of `owner`, and the items among them.
    fn tokens(&mut self, tokens: Range<TokenId>, owner: ItemId) -> Result<()> {
        let mut at = tokens.start;
        while at < tokens.end {
            if let Some(child) = self.program.syntax.tokens[at]
                .item
                .filter(|&id| id != owner)
            {
                self.item(child)?;
                at = self.program.item(child).tokens.end;
            } else if let Some(edit) = self.edit_at(at, owner)? {
                self.output.replace(at..edit.end, &edit.text);
                at = edit.end;
            } else {
                self.output.token(at);
                at += 1;
            }
        }
        Ok(())
    }

    fn item(&mut self, id: ItemId) -> Result<()> {
        let tokens = self.program.item(id).tokens.clone();
        if !self.choice.has(id) {
            match self.program.crate_of(id) {
                SOLUTION => tokens.for_each(|at| self.output.token(at)),
                _ => self.output.cut(tokens.start),
            }
            return Ok(());
        }
        match (self.program.kind(id), self.program.item(id).body.clone()) {
            (ItemKind::Module, Some(body)) if body.end < tokens.end => {
                self.tokens(tokens.start..body.start, id)?;
                self.module_body(id)?;
                self.output.token(body.end);
                Ok(())
            }
            (ItemKind::Module, Some(_)) => self.module_with_file(id),
            _ => self.tokens(tokens, id),
        }
    }

    /// The file takes the place of the `;` in `mod name;`.
    fn module_with_file(&mut self, module: ItemId) -> Result<()> {
        let tokens = self.program.item(module).tokens.clone();
        self.output.prefer_new_line();
        self.tokens(tokens.start..tokens.end - 1, module)?;
        self.output.gap_before(tokens.end - 1);
        let outer_style = self.output.style;
        if outer_style == Style::Verbatim && self.layout == Layout::Compact {
            self.output.style = Style::OneLine;
        }
        self.file_in_braces(module)?;
        self.output.style = outer_style;
        Ok(())
    }

    fn file_in_braces(&mut self, module: ItemId) -> Result<()> {
        self.output.open_file();
        self.module_body(module)?;
        self.output.gap_before(self.body_of(module).end);
        self.output.own_text("}");
        Ok(())
    }

    fn module_body(&mut self, module: ItemId) -> Result<()> {
        let body = self.body_of(module);
        let first_item = self.program.syntax.after_inner_attributes(body.start);
        self.tokens(body.start..first_item, module)?;
        let imports = self.links.imports(module);
        self.output.insert(first_item, &imports);
        self.tokens(first_item..body.end, module)?;
        self.output.insert(body.end, &self.macros_handed_up(module));
        Ok(())
    }

    fn body_of(&self, module: ItemId) -> Range<TokenId> {
        self.program.item(module).body.clone().unwrap_or_default()
    }
}

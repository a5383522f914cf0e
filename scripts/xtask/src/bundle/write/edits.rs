//! Finds what has to change in a module's tokens.

use super::links::Links;
use super::macros::Macros;
use crate::bundle::choose::{Choice, MacroSource, Names};
use crate::bundle::program::{CrateId, ModuleId, Program, Role, SOLUTION, SOLUTION_ROOT};
use crate::bundle::Inputs;
use anyhow::{ensure, Result};
use std::ops::Range;
use xtask_syntax::{
    literal, Attribute, FileId, ItemId, ItemKind, Segment, TokenId, TokenKind, Visibility,
};

/// Some tokens of one file, with the changes to them in order.
pub struct Passage {
    pub file: FileId,
    pub tokens: Range<TokenId>,
    pub edits: Vec<Edit>,
}

pub struct Edit {
    /// If it is empty, the edit comes just before its start.
    pub tokens: Range<TokenId>,
    pub change: Change,
}

pub enum Change {
    /// It goes with the space before it.
    CutItem,
    /// It goes with the space after it.
    CutAttribute,
    Replace(String),
    /// The `;` of `mod name;` becomes this, in braces.
    Inline(Passage),
    /// A good place to start a line.
    LineBreak,
}

impl Passage {
    fn edit(&mut self, tokens: Range<TokenId>, change: Change) {
        self.edits.push(Edit { tokens, change });
    }

    fn replace(&mut self, tokens: Range<TokenId>, text: &str) {
        self.edit(tokens, Change::Replace(text.to_owned()));
    }

    fn insert(&mut self, before: TokenId, text: &str) {
        if !text.is_empty() {
            self.replace(before..before, text);
        }
    }

    /// The first token that may still be edited.
    fn edited_up_to(&self) -> TokenId {
        self.edits.last().map_or(0, |edit| edit.tokens.end)
    }
}

/// Where some tokens stand.
#[derive(Clone, Copy)]
struct Context {
    krate: CrateId,
    /// The innermost item around them, unless that is a module.
    item: Option<ItemId>,
}

pub struct Editor<'a> {
    pub program: &'a Program,
    pub names: &'a Names<'a>,
    pub choice: &'a Choice,
    pub links: &'a Links<'a>,
    pub macros: &'a Macros<'a>,
    /// The solution's modules that are written below its main file.
    pub moved: &'a [ModuleId],
    pub is_2024: bool,
    pub inputs: &'a mut Inputs,
}

/// Modules and items.
impl Editor<'_> {
    /// For a module that has a file of its own.
    pub fn module(&mut self, id: ModuleId) -> Result<Passage> {
        let module = &self.program.modules[id];
        let mut passage = Passage {
            file: module.file,
            tokens: module.body.clone(),
            edits: Vec::new(),
        };
        let items = self.program.syntax.files[module.file].items.clone();
        self.module_body(id, items, &mut passage)?;
        Ok(passage)
    }

    pub fn moved_declaration(&mut self, item: ItemId) -> Result<Passage> {
        let declaration = self.program.item(item);
        let mut passage = Passage {
            file: declaration.file,
            tokens: declaration.tokens.clone(),
            edits: Vec::new(),
        };
        self.declaration(item, self.program.declared[&item], &mut passage)?;
        Ok(passage)
    }

    fn module_body(&mut self, id: ModuleId, items: Range<ItemId>, out: &mut Passage) -> Result<()> {
        let module = &self.program.modules[id];
        let context = Context {
            krate: module.krate,
            item: None,
        };
        let attributes = self.program.syntax.inner_attributes(module.body.start);
        let first_item = attributes
            .last()
            .map_or(module.body.start, |last| last.tokens.end);
        self.tokens(module.body.start..first_item, context, out)?;
        if id != SOLUTION_ROOT {
            out.insert(first_item, &self.links.imports(id, self.names));
        }
        self.tokens_and_items(first_item..module.body.end, items, context, out)?;
        out.insert(module.body.end, &self.macros.handed_up(id));
        Ok(())
    }

    fn tokens_and_items(
        &mut self,
        mut tokens: Range<TokenId>,
        items: Range<ItemId>,
        context: Context,
        out: &mut Passage,
    ) -> Result<()> {
        for item in self.program.syntax.outermost(items) {
            let Range { start, end } = self.program.item(item).tokens;
            self.tokens(tokens.start..start, context, out)?;
            // It may be a call in an attribute that has been cut.
            if start >= out.edited_up_to().max(tokens.start) {
                self.item(item, context.krate, out)?;
                tokens.start = end;
            }
        }
        self.tokens(tokens, context, out)
    }

    fn item(&mut self, id: ItemId, krate: CrateId, out: &mut Passage) -> Result<()> {
        let program = self.program;
        let item = program.item(id);
        let can_go = program.is_unit(id) || program.declared.contains_key(&id);
        if program.role(id) == Role::Disabled || (can_go && !self.choice.items[id]) {
            if krate != SOLUTION {
                out.edit(item.tokens.clone(), Change::CutItem);
            }
            return Ok(());
        }
        match program.declared.get(&id) {
            Some(module) if self.moved.contains(module) => {
                let name = program.syntax.text(item.keyword + 1);
                out.replace(item.tokens.clone(), &format!("/* mod {name} is below */"));
                return Ok(());
            }
            Some(&module) => return self.declaration(id, module, out),
            None => {}
        }

        let context = Context {
            krate,
            item: Some(id),
        };
        self.tokens(item.tokens.start..item.keyword, context, out)?;
        match item.kind {
            ItemKind::ExternCrate => self.extern_crate(id, krate, out),
            ItemKind::Call => self.call(id, krate, out)?,
            ItemKind::ExternBlock
                if self.is_2024
                    && krate != SOLUTION
                    && !program.syntax.is(item.keyword - 1, "unsafe") =>
            {
                out.insert(item.keyword, "unsafe ");
            }
            _ => {}
        }
        self.tokens_and_items(
            item.keyword..item.tokens.end,
            item.descendants.clone(),
            context,
            out,
        )
    }

    fn declaration(&mut self, id: ItemId, module: ModuleId, out: &mut Passage) -> Result<()> {
        let item = self.program.item(id);
        let context = Context {
            krate: self.program.crate_of(id),
            item: Some(id),
        };
        if item.body.is_none() {
            out.edit(item.tokens.start..item.tokens.start, Change::LineBreak);
        }
        self.tokens(item.tokens.start..item.keyword + 2, context, out)?;
        if item.body.is_some() {
            return self.module_body(module, item.descendants.clone(), out);
        }
        out.edit(
            item.tokens.end - 1..item.tokens.end,
            Change::Inline(self.module(module)?),
        );
        Ok(())
    }

    /// The path that stands in for the crate, if this is an `extern crate` of one that the submission lacks.
    fn path_of_extern_crate(&self, id: ItemId, krate: CrateId) -> Option<String> {
        match (self.program.kind(id), &self.program.item(id).path[..]) {
            (ItemKind::ExternCrate, &[_, Segment::Name(name)]) => {
                self.links.path_of_extern(name, krate)
            }
            (ItemKind::ExternCrate, &[_, Segment::This]) => self.links.path_of(krate),
            _ => None,
        }
    }

    fn extern_crate(&self, id: ItemId, krate: CrateId, out: &mut Passage) {
        let item = self.program.item(id);
        if let Some(path) = self.path_of_extern_crate(id, krate) {
            let name = item.name.map_or("_", |name| self.program.syntax.name(name));
            let lints = if item.visibility == Visibility::Private {
                "#[allow(unused)] "
            } else {
                ""
            };
            out.replace(
                item.keyword..item.tokens.end,
                &format!("{lints}use {path} as {name};"),
            );
        }
    }
}

/// Macro calls.
impl Editor<'_> {
    fn call(&mut self, id: ItemId, krate: CrateId, out: &mut Passage) -> Result<()> {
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
        let path = self.program.sources[item.file]
            .path
            .with_file_name("")
            .join(relative);
        // rustc knows whether a missing file matters.
        if !self.inputs.exists(&path) {
            return Ok(None);
        }
        Ok(Some(match name {
            "include_str" => format!("{:?}", self.inputs.read_text(&path)?),
            _ => format!("b\"{}\"", self.inputs.read(&path)?.escape_ascii()),
        }))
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

/// Single tokens.
impl Editor<'_> {
    fn tokens(&self, tokens: Range<TokenId>, context: Context, out: &mut Passage) -> Result<()> {
        let syntax = &self.program.syntax;
        for at in tokens {
            if at < out.edited_up_to() {
                continue;
            }
            if let Some(attribute) = syntax.attribute_at(at) {
                if self.is_cut(&attribute, context) {
                    out.edit(attribute.tokens, Change::CutAttribute);
                }
            } else if syntax.is(at, "::") && syntax.starts_path(at) {
                if let Some(path) = self
                    .links
                    .path_of_extern(syntax.tokens[at + 1].symbol, context.krate)
                {
                    out.replace(at..at + 2, &path);
                }
            } else if context.krate != SOLUTION {
                self.library_token(at, context, out)?;
            }
        }
        Ok(())
    }

    fn is_cut(&self, attribute: &Attribute, context: Context) -> bool {
        let syntax = &self.program.syntax;
        let first = &syntax.tokens[attribute.tokens.start];
        if attribute.name == "macro_use" {
            return context.item.is_some_and(|item| {
                let is_in_library =
                    context.krate != SOLUTION && self.program.kind(item) == ItemKind::ExternCrate;
                is_in_library || self.path_of_extern_crate(item, context.krate).is_some()
            });
        }
        if context.krate == SOLUTION {
            return false;
        }
        if first.in_macro {
            return first.kind == TokenKind::Doc && !self.macros.are_docs_read;
        }
        match attribute.name {
            "doc" | "path" | "no_std" => true,
            // What is left of a library has unused imports, which these would make errors of.
            "warn" | "deny" | "forbid" => true,
            "allow" => syntax.names_only_clippy_lints(attribute),
            "macro_export" => context
                .item
                .is_some_and(|item| self.program.is_exported_macro(item)),
            _ => false,
        }
    }

    fn library_token(&self, at: TokenId, context: Context, out: &mut Passage) -> Result<()> {
        let program = self.program;
        let syntax = &program.syntax;
        match syntax.text(at) {
            "$crate" => {
                let path = self.links.path_of(context.krate).unwrap_or_default();
                out.replace(at..at + 1, &format!("${path}"));
            }
            "crate" => self.crate_keyword(at, context, out)?,
            // A macro that has lost its `#[macro_export]` cannot be any more public than this.
            "pub" if context.item.is_some_and(|item| self.is_reexport(item)) => {
                out.replace(at..at + 1, "pub(crate)");
            }
            // The judge turns no feature on, so those that are off need no change.
            "feature" if syntax.is_feature_condition(at) => {
                let krate = self.crate_that_runs(context)?;
                if krate.is_some_and(|krate| {
                    syntax.holds(at, &program.crates[krate].features) == Some(true)
                }) {
                    out.replace(at..at + 3, "all()");
                }
            }
            "gen" if self.is_2024 => out.replace(at..at + 1, "r#gen"),
            _ => {}
        }
        Ok(())
    }

    fn is_reexport(&self, id: ItemId) -> bool {
        let item = self.program.item(id);
        matches!(item.kind, ItemKind::Use | ItemKind::ExternCrate)
            && item.visibility == Visibility::Public
            && self.program.role(id) == Role::Free
    }

    fn crate_keyword(&self, at: TokenId, context: Context, out: &mut Passage) -> Result<()> {
        let syntax = &self.program.syntax;
        let is_visibility =
            syntax.is(at - 2, "pub") && syntax.is(at - 1, "(") && syntax.is(at + 1, ")");
        if is_visibility && self.exported_macro(context).is_none() {
            // What was private to a library must not shadow anything in the solution.
            let path = self.links.path_of(context.krate).unwrap_or_default();
            out.replace(at..at + 1, &format!("in {path}"));
        } else if matches!(syntax.text(at + 1), "::" | "as") || syntax.is(at - 1, "in") {
            if let Some(path) = self
                .crate_that_runs(context)?
                .and_then(|krate| self.links.path_of(krate))
            {
                out.replace(at..at + 1, &path);
            }
        }
        Ok(())
    }

    fn exported_macro(&self, context: Context) -> Option<ItemId> {
        let unit = self.program.unit_of(context.item?);
        self.program.is_exported_macro(unit).then_some(unit)
    }

    /// The crate that `crate` and features refer to. In an exported macro, that is the caller's, if it has a caller.
    fn crate_that_runs(&self, context: Context) -> Result<Option<CrateId>> {
        let Some(exported) = self.exported_macro(context) else {
            return Ok(Some(context.krate));
        };
        let callers = self.choice.callers.get(&exported).into_iter().flatten();
        let mut crates = callers.map(|&caller| self.program.modules[caller].krate);
        let first = crates.next();
        ensure!(
            crates.all(|other| Some(other) == first),
            "{}: several crates call this macro, so it cannot test a feature, and must write `$crate` for `crate`",
            self.program.location(exported)
        );
        Ok(first)
    }
}

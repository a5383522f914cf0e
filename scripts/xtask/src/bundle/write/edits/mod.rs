//! Finds what has to change in a module: whole items here, and smaller things in `calls` and
//! `tokens`.

mod calls;
mod tokens;

use super::links::Links;
use super::macros::Macros;
use crate::bundle::choose::{Choice, Names};
use crate::bundle::program::{CrateId, ModuleId, Program, Role, SOLUTION, SOLUTION_ROOT};
use crate::bundle::Inputs;
use anyhow::Result;
use std::ops::Range;
use xtask_syntax::{FileId, ItemId, ItemKind, Segment, TokenId, Visibility};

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
            ItemKind::Module => self.module_in_macro(id, krate, out),
            ItemKind::ExternBlock if krate != SOLUTION => self.extern_block(id, out),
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

    fn module_in_macro(&self, id: ItemId, krate: CrateId, out: &mut Passage) {
        if let Some(body) = self.program.item(id).body.clone() {
            let attributes = self.program.syntax.inner_attributes(body.start);
            let first_item = attributes.last().map_or(body.start, |last| last.tokens.end);
            out.insert(first_item, &self.links.imports_in_macro(body, krate));
        }
    }

    /// The path that stands in for the crate, if this is an `extern crate` of one that the
    /// submission lacks.
    fn path_of_extern_crate(&self, id: ItemId, krate: CrateId) -> Option<String> {
        match (self.program.kind(id), &self.program.item(id).path[..]) {
            (ItemKind::ExternCrate, &[_, Segment::Name(name)]) => {
                self.links.path_of_extern(name, krate)
            }
            (ItemKind::ExternCrate, &[_, Segment::This]) => self.links.path_of(krate),
            _ => None,
        }
    }

    /// Edition 2024 requires `unsafe` on it, which a library of an older one leaves out.
    fn extern_block(&self, id: ItemId, out: &mut Passage) {
        let keyword = self.program.item(id).keyword;
        if self.is_2024 && !self.program.syntax.is(keyword - 1, "unsafe") {
            out.insert(keyword, "unsafe ");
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

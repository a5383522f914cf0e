//! The changes to tokens whose meaning depends on their crate, and the attributes that are cut.

use super::Writer;
use crate::bundle::program::{CrateId, SOLUTION};
use anyhow::{bail, ensure, Result};
use std::collections::BTreeSet;
use xtask_syntax::{Attribute, Context, ItemId, ItemKind, TokenId, TokenKind};

/// `text` takes the place of the tokens from some token up to `end`.
pub struct Edit {
    pub end: TokenId,
    pub text: String,
}

impl Writer<'_> {
    /// `owner` is the innermost item around the token.
    pub(super) fn edit_at(&mut self, at: TokenId, owner: ItemId) -> Result<Option<Edit>> {
        let syntax = &self.program.syntax;
        let krate = self.program.crate_of(owner);
        if let Some(attribute) = syntax.attribute_at(at) {
            let is_cut = self.is_cut(&attribute, owner, krate);
            return Ok(is_cut.then(|| edit(attribute.tokens.end, "")));
        }
        if at == syntax.items[owner].keyword {
            if let Some(edit) = self.edit_of_item(owner, krate)? {
                return Ok(Some(edit));
            }
        }
        if syntax.is(at, "::") {
            return Ok(self.absolute_path(at, owner, krate));
        }
        if krate == SOLUTION {
            return Ok(None);
        }
        let text = match syntax.text(at) {
            "$crate" => self.links.path_of(krate).map(|path| format!("${path}")),
            "crate" => self.crate_keyword(at, owner)?,
            // A macro that has lost its `#[macro_export]` cannot be any more public than this.
            "pub" if self.is_reexport(at, owner) => Some("pub(crate)".to_owned()),
            "gen" if self.is_2024 => Some("r#gen".to_owned()),
            "feature" if self.is_feature_on(at, owner)? => return Ok(Some(edit(at + 3, "all()"))),
            _ => None,
        };
        Ok(text.map(|text| edit(at + 1, &text)))
    }

    fn is_cut(&self, attribute: &Attribute, owner: ItemId, krate: CrateId) -> bool {
        if attribute.name == "macro_use" && self.program.kind(owner) == ItemKind::ExternCrate {
            return krate != SOLUTION || self.path_of_extern_crate(owner, krate).is_some();
        }
        let first = &self.program.syntax.tokens[attribute.tokens.start];
        match (first.context, attribute.name) {
            _ if krate == SOLUTION => false,
            (Context::Arguments, _) => false,
            (Context::Rules, _) => first.kind == TokenKind::Doc,
            (Context::Code, "doc" | "path" | "no_std") => true,
            // What is left of a library has unused imports, which these would make errors of.
            (Context::Code, "warn" | "deny" | "forbid") => true,
            (Context::Code, name) => name == "macro_export",
        }
    }

    /// One that starts at the item's keyword.
    fn edit_of_item(&mut self, id: ItemId, krate: CrateId) -> Result<Option<Edit>> {
        let syntax = &self.program.syntax;
        let item = &syntax.items[id];
        Ok(match item.kind {
            ItemKind::Call => match self.outside_input(id)? {
                Some(text) => Some(edit(self.body_of(id).end + 1, &text)),
                None => self.path_before_call(id).map(|path| {
                    let name = syntax.source(item.keyword);
                    edit(item.keyword + 1, &format!("{path}::{name}"))
                }),
            },
            ItemKind::ExternCrate => self.path_of_extern_crate(id, krate).map(|path| {
                let name = item.name.map_or("_", |name| syntax.name(name));
                let lints = if item.is_private {
                    "#[allow(unused)] "
                } else {
                    ""
                };
                edit(item.tokens.end, &format!("{lints}use {path} as {name};"))
            }),
            // Edition 2024 requires `unsafe` on it, which a library of an older one leaves out.
            ItemKind::ExternBlock if self.is_2024 && krate != SOLUTION => {
                let lacks_it = !syntax.is(item.keyword - 1, "unsafe");
                lacks_it.then(|| edit(item.keyword + 1, "unsafe extern"))
            }
            _ => None,
        })
    }

    /// The path that stands in for the crate, if the submission lacks it.
    fn path_of_extern_crate(&self, id: ItemId, krate: CrateId) -> Option<String> {
        let name = self.program.item(id).target()?;
        match self.program.syntax.name(name) {
            "self" => self.links.path_of(krate),
            _ => self.links.path_of_extern(name, krate),
        }
    }

    /// For the `::name` that starts here, if that is a crate which the submission lacks.
    fn absolute_path(&self, at: TokenId, owner: ItemId, krate: CrateId) -> Option<Edit> {
        let syntax = &self.program.syntax;
        if !syntax.starts_path(at) {
            return None;
        }
        let mut path = self
            .links
            .path_of_extern(syntax.tokens[at + 1].symbol, krate)?;
        // `use ::name;` must bind `name`, whatever the library's module is called.
        let is_import = self.program.kind(owner) == ItemKind::Import;
        if is_import && !matches!(syntax.text(at + 2), "::" | "as") {
            path += &format!(" as {}", syntax.text(at + 1));
        }
        Some(edit(at + 2, &path))
    }

    fn is_reexport(&self, at: TokenId, owner: ItemId) -> bool {
        let syntax = &self.program.syntax;
        matches!(
            self.program.kind(owner),
            ItemKind::Use | ItemKind::ExternCrate
        ) && !syntax.is(at + 1, "(")
            && !syntax.is_in_macro(owner)
    }

    fn crate_keyword(&self, at: TokenId, owner: ItemId) -> Result<Option<String>> {
        let syntax = &self.program.syntax;
        let is_visibility =
            syntax.is(at - 2, "pub") && syntax.is(at - 1, "(") && syntax.is(at + 1, ")");
        let is_path = matches!(syntax.text(at + 1), "::" | "as") || syntax.is(at - 1, "in");
        let crates = self.crates_that_run(owner);
        if crates.len() > 1 && is_path {
            let place = self.program.location(at);
            bail!("{place}: several crates call this macro, so it must write `$crate` for `crate`");
        }
        let only = crates.first().filter(|_| crates.len() == 1);
        Ok(match only.and_then(|&krate| self.links.path_of(krate)) {
            // What was private to a library must not shadow anything in the solution.
            Some(path) if is_visibility => Some(format!("in {path}")),
            path => path.filter(|_| is_path),
        })
    }

    /// The judge turns no feature on, so those that are off need no change.
    fn is_feature_on(&self, at: TokenId, owner: ItemId) -> Result<bool> {
        let program = self.program;
        if !program.syntax.is_feature_condition(at) && !self.is_feature_passed_on(at, owner) {
            return Ok(false);
        }
        let place = program.location(at);
        let mut answers: BTreeSet<bool> = BTreeSet::new();
        for krate in self.crates_that_run(owner) {
            let features = &program.crates[krate].features;
            let holds = program.syntax.holds(at, features);
            ensure!(
                holds.is_some() || features.is_empty(),
                "{place}: a feature can be bundled only with a plain string as its name"
            );
            answers.insert(holds == Some(true));
        }
        ensure!(
            answers.len() < 2,
            "{place}: the crates that call this macro differ in the feature that it tests"
        );
        Ok(answers.contains(&true))
    }

    /// Given to one of the user's own macros, a `feature = "name"` is on its way into a `cfg`.
    fn is_feature_passed_on(&self, at: TokenId, owner: ItemId) -> bool {
        let syntax = &self.program.syntax;
        let call = &syntax.items[owner];
        let called = call.target().filter(|_| call.kind == ItemKind::Call);
        let is_own_macro = called.is_some_and(|name| !self.index.macros(name).is_empty());
        is_own_macro && syntax.is(at + 1, "=") && syntax.kind(at + 2) == TokenKind::Literal
    }
}

fn edit(end: TokenId, text: &str) -> Edit {
    let text = text.to_owned();
    Edit { end, text }
}

//! Edits to attributes, and to the tokens whose meaning depends on their crate.

use super::{Change, Context, Editor, Passage};
use crate::bundle::program::{CrateId, Role, SOLUTION};
use anyhow::{bail, ensure, Result};
use std::ops::Range;
use xtask_syntax::{Attribute, ItemId, ItemKind, Segment, TokenId, TokenKind, Visibility};

impl Editor<'_> {
    pub(super) fn tokens(
        &self,
        tokens: Range<TokenId>,
        context: Context,
        out: &mut Passage,
    ) -> Result<()> {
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
                    out.replace(at..at + 2, &self.under_its_own_name(path, at + 1, context));
                }
            } else if context.krate != SOLUTION {
                self.library_token(at, context, out)?;
            }
        }
        Ok(())
    }

    /// `use ::name;` must bind `name`, whatever the library's module is called.
    fn under_its_own_name(&self, path: String, name: TokenId, context: Context) -> String {
        let syntax = &self.program.syntax;
        let is_import = context.item.is_some_and(|item| {
            matches!(self.program.kind(item), ItemKind::Use | ItemKind::Import)
        });
        if is_import && matches!(syntax.text(name + 1), ";" | "," | "}") {
            format!("{path} as {}", syntax.text(name))
        } else {
            path
        }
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
            "feature"
                if syntax.is_feature_condition(at) || self.is_feature_passed_on(at, context) =>
            {
                self.feature_condition(at, context, out)?;
            }
            "gen" if self.is_2024 => out.replace(at..at + 1, "r#gen"),
            _ => {}
        }
        Ok(())
    }

    /// Given to one of the user's own macros, a `feature = "name"` is on its way into a `cfg`.
    fn is_feature_passed_on(&self, at: TokenId, context: Context) -> bool {
        let syntax = &self.program.syntax;
        let call = context
            .item
            .filter(|&item| self.program.kind(item) == ItemKind::Call);
        let called = call.and_then(|call| syntax.items[call].path.last());
        let is_own_macro =
            matches!(called, Some(&Segment::Name(name)) if self.names.has_macro(name));
        is_own_macro && syntax.is(at + 1, "=") && syntax.tokens[at + 2].kind == TokenKind::Quoted
    }

    /// The judge turns no feature on, so those that are off need no change.
    fn feature_condition(&self, at: TokenId, context: Context, out: &mut Passage) -> Result<()> {
        let program = self.program;
        let place = || {
            context
                .item
                .map_or(String::new(), |item| program.location(item))
        };
        let mut answers: Vec<bool> = Vec::new();
        for krate in self.crates_that_run(context) {
            let features = &program.crates[krate].features;
            match program.syntax.holds(at, features) {
                Some(holds) => answers.push(holds),
                None if features.is_empty() => answers.push(false),
                None => bail!(
                    "{}: a feature can be bundled only with a plain string as its name",
                    place()
                ),
            }
        }
        if answers.contains(&true) {
            ensure!(
                !answers.contains(&false),
                "{}: the crates that call this macro differ in the feature that it tests",
                place()
            );
            out.replace(at..at + 3, "all()");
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
        let is_path = matches!(syntax.text(at + 1), "::" | "as") || syntax.is(at - 1, "in");
        let path = match self.crates_that_run(context)[..] {
            [krate] => self.links.path_of(krate),
            [_, _, ..] if is_path => {
                let place = context
                    .item
                    .map_or(String::new(), |item| self.program.location(item));
                bail!("{place}: several crates call this macro, so it must write `$crate` for `crate`")
            }
            _ => None,
        };
        match path {
            // What was private to a library must not shadow anything in the solution.
            Some(path) if is_visibility => out.replace(at..at + 1, &format!("in {path}")),
            Some(path) if is_path => out.replace(at..at + 1, &path),
            _ => {}
        }
        Ok(())
    }

    /// The crates that `crate` and features refer to. In an exported macro, those are its callers.
    fn crates_that_run(&self, context: Context) -> Vec<CrateId> {
        let unit = context.item.map(|item| self.program.unit_of(item));
        let Some(exported) = unit.filter(|&unit| self.program.is_exported_macro(unit)) else {
            return vec![context.krate];
        };
        let callers = self.choice.callers.get(&exported).into_iter().flatten();
        let mut crates: Vec<CrateId> = callers
            .map(|&caller| self.program.modules[caller].krate)
            .collect();
        crates.sort();
        crates.dedup();
        crates
    }
}

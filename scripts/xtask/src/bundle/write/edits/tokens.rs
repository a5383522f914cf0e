//! Edits to attributes, and to the tokens whose meaning depends on their crate.

use super::{Change, Context, Editor, Passage};
use crate::bundle::program::{CrateId, Role, SOLUTION};
use anyhow::{ensure, Result};
use std::ops::Range;
use xtask_syntax::{Attribute, ItemId, ItemKind, TokenId, TokenKind, Visibility};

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

    /// The crate that `crate` and features refer to. In an exported macro, that is the caller's, if
    /// it has a caller.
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

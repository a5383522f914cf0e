//! Reads a crate's files into modules, noting what each defines, what it uses and what must be rewritten.

use super::listing::Source;
use super::modules::{lineage, Binding, Edit, Facts, Id, Macro, Module, Target};
use super::syntax::{self, all_paths, span, text, Item, Token};
use super::{CompileError, Inputs};
use anyhow::{ensure, Result};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::rc::Rc;

pub struct Loader<'a> {
    pub modules: Vec<Module>,
    pub inputs: &'a mut Inputs,
    /// A file that could not be split into tokens.
    pub malformed: Option<Rc<Source>>,
}

/// Where some tokens stand.
#[derive(Clone, Copy)]
struct Scope<'a> {
    module: Id,
    source: &'a Rc<Source>,
    in_common: bool,
    /// What `#[path]` is relative to, and where other child modules lie.
    folders: (&'a Path, &'a Path),
    module_level: bool,
    in_macro: bool,
    /// The `macro_rules!` that they are in, if it is one at the level of a module.
    definition: Option<&'a Macro>,
    local_inner_macros: bool,
}

impl Loader<'_> {
    /// Loads the module in `path`, whose children lie in `folder`.
    pub fn file(
        &mut self,
        path: &Path,
        folder: &Path,
        parent: Option<Id>,
        in_common: bool,
    ) -> Result<Id> {
        let source = Rc::new(Source::new(path.to_owned(), self.inputs.read_text(path)?));
        let tokens = syntax::lex(&source.text).unwrap_or_else(|| {
            self.malformed = Some(source.clone());
            Vec::new()
        });
        // Only the solution's first file keeps its BOM.
        let code = source.text.trim_start_matches('\u{feff}');
        let start = if parent.is_some() || in_common {
            source.text.len() - code.len()
        } else {
            0
        };
        let folders = (path.parent().unwrap_or(folder), folder);
        self.module(
            &tokens,
            start..source.text.len(),
            &source,
            folders,
            parent,
            in_common,
        )
    }

    fn module(
        &mut self,
        tokens: &[Token],
        body: Range<usize>,
        source: &Rc<Source>,
        folders: (&Path, &Path),
        parent: Option<Id>,
        in_common: bool,
    ) -> Result<Id> {
        let (module, facts) = (
            self.modules.len(),
            Facts {
                opening: body.start,
                ..Facts::default()
            },
        );
        self.modules.push(Module {
            source: source.clone(),
            body: body.clone(),
            parent,
            in_common,
            facts,
        });
        ensure!(
            lineage(&self.modules, module).count() < 32,
            "{} includes itself as a module",
            source.path.display()
        );
        let (module_level, in_macro, definition, local_inner_macros) = (true, false, None, false);
        let scope = Scope {
            module,
            source,
            in_common,
            folders,
            module_level,
            in_macro,
            definition,
            local_inner_macros,
        };
        let mut at = 0;
        while text(tokens, at) == "//!"
            || [0, 1, 2].map(|i| text(tokens, at + i)) == ["#", "!", "["]
        {
            at += if tokens[at].text == "#" { 3 } else { 1 };
            self.facts(scope).opening = tokens.get(at).map_or(body.end, |first| first.span.start);
        }
        self.facts(scope).macro_use = tokens[..at]
            .iter()
            .any(|group| text(&group.inner, 0) == "macro_use");
        let test_only = tokens[..at].iter().any(syntax::is_test_only);
        self.walk(
            &tokens[..at],
            body.start,
            Scope {
                module_level: false,
                ..scope
            },
        )?;
        if !test_only {
            self.walk(
                &tokens[at..],
                span(&tokens[..at]).end.max(body.start),
                scope,
            )?;
        } else if in_common && at < tokens.len() {
            self.edit(scope, span(&tokens[at..]), Edit::Replace(String::new()));
        }
        Ok(module)
    }

    fn facts(&mut self, scope: Scope) -> &mut Facts {
        &mut self.modules[scope.module].facts
    }

    fn edit(&mut self, scope: Scope, span: Range<usize>, edit: Edit) {
        self.facts(scope).edits.push((span, edit));
    }

    fn bind(&mut self, scope: Scope, name: &str, public: bool, target: Target) {
        self.facts(scope)
            .names
            .entry(name.to_owned())
            .or_default()
            .push(Binding { public, target });
    }

    /// Visits a run of items or statements that begins at the offset `start`.
    fn walk(&mut self, tokens: &[Token], start: usize, scope: Scope) -> Result<()> {
        let mut at = 0;
        while at < tokens.len() {
            let may_start_item = at == 0 || matches!(tokens[at - 1].text, ";" | "{" | "*");
            let Some(item) = may_start_item.then(|| Item::parse(&tokens[at..])).flatten() else {
                at += self.token(tokens, at, scope)?;
                continue;
            };
            let after = if at == 0 {
                start
            } else {
                tokens[at - 1].span.end
            };
            self.item(
                &item,
                with_comments(&scope.source.text, after, span(item.tokens)),
                scope,
            )?;
            at += item.tokens.len();
        }
        Ok(())
    }

    /// `cut` is the item with the comments that belong to it.
    fn item(&mut self, item: &Item, cut: Range<usize>, scope: Scope) -> Result<()> {
        let name = text(
            item.rest,
            usize::from(matches!(text(item.rest, 0), "mut" | "!")),
        );
        let is_plain_item = !scope.in_macro && (scope.module_level || item.keyword != "!");
        if is_plain_item
            && item
                .attributes
                .iter()
                .any(|attribute| syntax::is_test_only(attribute))
        {
            if scope.in_common {
                self.edit(scope, cut, Edit::Replace(String::new()));
            }
            return Ok(());
        }
        let (mut inner, mut defined) = (scope, None);
        match item.keyword {
            "mod" if !scope.in_macro => return self.child(item, cut, scope),
            "use" => return self.import(item, cut, scope),
            "crate" if name == "common" && !scope.in_common => {
                let alias = text(item.rest, item.rest.len() - 2);
                self.bind(
                    scope,
                    alias,
                    false,
                    Target::Path(vec![String::new(), "common".into()]),
                );
                self.facts(scope)
                    .mentions
                    .insert(["", "common", "self"].map(String::from).into());
                self.facts(scope).imports_all_macros |= item.attribute("macro_use").is_some();
                self.edit(
                    scope,
                    span(item.tokens),
                    Edit::Replace(format!("#[allow(unused)] use {{common}} as {alias};")),
                );
                return Ok(());
            }
            "macro_rules" if scope.module_level => {
                let export = item.attribute("macro_export");
                (inner.in_macro, inner.local_inner_macros) =
                    (true, export.is_some_and(|export| export.len() > 1));
                self.bind(scope, name, false, Target::Value);
                defined = Some(Macro {
                    name: name.to_owned(),
                    exported: export.is_some(),
                    conditions: attributes(item, scope, |name| name == "cfg"),
                    next_module: self.modules.len(),
                    paths: all_paths(&item.rest[item.rest.len() - 1].inner),
                    impls: syntax::impls(item.rest),
                    defines_arguments: syntax::defines_parameter(item.rest),
                });
            }
            "macro_rules" => inner.in_macro = true,
            _ => self.declare(item, name, scope),
        }
        inner.definition = defined.as_ref().or(scope.definition);
        inner.module_level &= item.keyword == "!";
        let head = item.tokens.len() - item.rest.len();
        self.tokens(item.tokens, 0..head, scope)?;
        self.tokens(item.tokens, head..item.tokens.len(), inner)?;
        self.facts(scope).macros.extend(defined);
        Ok(())
    }

    /// Notes what an ordinary item or a macro call defines.
    fn declare(&mut self, item: &Item, name: &str, scope: Scope) {
        let (facts, body) = (
            &mut self.modules[scope.module].facts,
            &item.rest[item.rest.len() - 1].inner,
        );
        if scope.module_level && !scope.in_macro && scope.in_common {
            facts.impls.extend(syntax::impls(item.tokens));
        }
        let target = match item.keyword {
            "!" if scope.definition.is_none() => {
                return facts.item_calls.push(all_paths(item.rest))
            }
            "!" | "impl" => return,
            "enum" => {
                facts
                    .variants
                    .extend(body.iter().map(|token| token.text.to_owned()));
                Target::Type
            }
            "trait" => {
                let members = body
                    .windows(2)
                    .filter(|pair| matches!(pair[0].text, "fn" | "const" | "type"));
                facts.traits.push((
                    name.to_owned(),
                    members.map(|pair| pair[1].text.to_owned()).collect(),
                ));
                Target::Type
            }
            "type" if scope.module_level => {
                let aliased = item
                    .rest
                    .split(|token| token.text == "=")
                    .next_back()
                    .map(all_paths);
                aliased
                    .into_iter()
                    .flatten()
                    .next()
                    .map_or(Target::Type, Target::Path)
            }
            "struct" | "union" => Target::Type,
            _ => Target::Value,
        };
        if scope.module_level {
            self.bind(scope, name, !item.visibility.is_empty(), target);
        } else if scope.definition.is_some() && !item.visibility.is_empty() && item.keyword != "fn"
        {
            facts.generated.insert(name.to_owned());
        }
    }

    fn child(&mut self, item: &Item, cut: Range<usize>, scope: Scope) -> Result<()> {
        let [name, body] = item.rest else {
            return Ok(());
        };
        let (base, folder) = scope.folders;
        let given = item
            .attribute("path")
            .and_then(|attribute| syntax::string_value(attribute.last()?));
        let given: Option<PathBuf> = given.map(|path| base.join(path));
        let (mut replaced, own_folder) = (span(item.tokens), folder.join(name.text));
        let id = if body.text == "{" {
            let (inside, folder) = (
                body.span.start + 1..body.span.end - 1,
                given.unwrap_or(own_folder),
            );
            replaced = if scope.in_common {
                replaced
            } else {
                inside.clone()
            };
            self.module(
                &body.inner,
                inside,
                scope.source,
                (&folder, &folder),
                Some(scope.module),
                scope.in_common,
            )?
        } else {
            let (place, nested) = (
                scope.source.place(name.span.start),
                own_folder.join("mod.rs"),
            );
            let conditional = item
                .attribute("cfg_attr")
                .is_some_and(|inner| all_paths(inner).contains(&vec!["path".into()]));
            ensure!(
                !conditional,
                "{place}: a `path` inside `cfg_attr` cannot be bundled; use `cfg` and `path`"
            );
            let choices = given.clone().map_or_else(
                || vec![own_folder.with_extension("rs"), nested],
                |path| vec![path],
            );
            let found: Vec<&PathBuf> = choices
                .iter()
                .filter(|path| self.inputs.exists(path))
                .collect();
            let path = match found[..] {
                [path] => path,
                [] if item.attribute("cfg").is_some() => return Ok(()), // rustc knows whether it matters
                _ => Err(CompileError(format!(
                    "{place}: module `{}` needs exactly one of {choices:?}",
                    name.text
                )))?,
            };
            let folder = given
                .as_deref()
                .and_then(Path::parent)
                .unwrap_or(&own_folder);
            self.file(path, folder, Some(scope.module), scope.in_common)?
        };
        let facts = &mut self.modules[id].facts;
        facts.name = scope.source.text[name.span.clone()].to_owned();
        facts.attributes = attributes(item, scope, |name| name != "path");
        facts.macro_use |= item.attribute("macro_use").is_some();
        facts.visibility = visibility(item, scope);
        self.bind(
            scope,
            name.text,
            !item.visibility.is_empty(),
            Target::Module(id),
        );
        self.edit(scope, replaced, Edit::Module(id, cut));
        Ok(())
    }

    fn import(&mut self, item: &Item, cut: Range<usize>, scope: Scope) -> Result<()> {
        let (imports, public) = (
            syntax::imports(item.rest, &scope.source.text),
            !item.visibility.is_empty(),
        );
        let is_export = public && scope.in_common && scope.module_level && !scope.in_macro;
        for import in &imports {
            let Some((last, parent)) = import.path.split_last() else {
                continue;
            };
            let path = if last == "*" { parent } else { &import.path };
            if last == "*" {
                self.facts(scope).globs.push((public, path.to_vec()));
            }
            // A trait is found by its own name, whatever it is imported as.
            for name in import
                .alias
                .iter()
                .chain([last])
                .filter(|name| !matches!(name.as_str(), "*" | "_"))
            {
                self.bind(scope, name, public, Target::Path(path.to_vec()));
            }
            self.facts(scope)
                .mentions
                .extend((!is_export).then(|| [path, &["self".into()]].concat()));
        }
        if is_export {
            // A macro that has lost its `#[macro_export]` cannot be any more public than this.
            let visibility = if item.visibility.len() == 1 {
                "pub(crate) ".into()
            } else {
                visibility(item, scope)
            };
            let head = format!("{}{visibility}use ", attributes(item, scope, |_| true));
            self.edit(scope, span(item.tokens), Edit::Exports(head, imports, cut));
            return Ok(());
        }
        // Only for the rewriting: inside braces, these paths are not whole.
        let mentions = std::mem::take(&mut self.facts(scope).mentions);
        self.tokens(item.tokens, 0..item.tokens.len(), scope)?;
        self.facts(scope).mentions = mentions;
        Ok(())
    }

    fn tokens(&mut self, tokens: &[Token], mut part: Range<usize>, scope: Scope) -> Result<()> {
        while !part.is_empty() {
            part.start += self.token(tokens, part.start, scope)?;
        }
        Ok(())
    }

    /// Visits `tokens[at]`, and returns how many tokens that used up.
    fn token(&mut self, tokens: &[Token], at: usize, scope: Scope) -> Result<usize> {
        let (token, before, next) = (
            &tokens[at],
            text(tokens, at.wrapping_sub(1)),
            text(tokens, at + 1),
        );
        let (start, end) = (token.span.start, token.span.end);
        let exported = scope
            .definition
            .filter(|defined| scope.in_common && defined.exported);
        match token.text {
            "///" | "//!" | "#" if scope.in_common && !scope.in_macro => {
                let length = if token.text != "#" {
                    1
                } else {
                    2 + usize::from(next == "!")
                };
                let Some(attribute) = tokens.get(at..at + length) else {
                    return Ok(1);
                };
                let name = text(&attribute[length - 1].inner, 0);
                if length == 1 || is_dropped(name) || name == "macro_export" && scope.module_level {
                    let line_start = scope.source.text[..start].trim_end_matches([' ', '\t']);
                    let after = line_start
                        .strip_suffix('\n')
                        .map_or(start, |line| line.trim_end_matches('\r').len());
                    let cut = with_comments(&scope.source.text, after, span(attribute));
                    self.edit(scope, cut, Edit::Replace(String::new()));
                    return Ok(length);
                }
            }
            // What was private to `common` must not shadow anything in the solution.
            "(" if before == "pub"
                && &scope.source.text[start..end] == "(crate)"
                && scope.in_common
                && exported.is_none() =>
            {
                self.edit(scope, start..end, Edit::Replace("(in {common})".into()));
            }
            "(" | "[" | "{" => {
                let is_arguments =
                    before == "!" && tokens.get(at.wrapping_sub(2)).is_some_and(is_macro_name);
                let (module_level, in_macro) = (
                    scope.module_level && is_arguments,
                    scope.in_macro || is_arguments,
                );
                self.walk(
                    &token.inner,
                    start + 1,
                    Scope {
                        module_level,
                        in_macro,
                        ..scope
                    },
                )?;
            }
            "crate" if scope.in_common && (before == "$" || matches!(next, "::" | "as")) => {
                let callers = exported
                    .filter(|_| before != "$")
                    .map(|defined| Edit::CallersCrate(defined.name.clone()));
                self.edit(
                    scope,
                    start..end,
                    callers.unwrap_or(Edit::Replace("{common}".into())),
                );
            }
            "::" if next == "common" && syntax::is_leading_colons(tokens, at) => {
                self.edit(
                    scope,
                    span(&tokens[at..at + 2]),
                    Edit::Replace("{common}".into()),
                );
            }
            "global_allocator" | "no_mangle" | "export_name" | "link_section" => {
                self.facts(scope).always_needed = true
            }
            literal if scope.in_macro && literal.ends_with(['"', '#']) => {
                self.facts(scope)
                    .mentions
                    .extend(syntax::captures(literal).map(|name| vec![name.to_owned()]));
            }
            member if matches!(before, "." | "::") => {
                _ = self.facts(scope).members_used.insert(member.to_owned())
            }
            _ => {}
        }
        let Some(path) = syntax::path_at(tokens, at) else {
            return Ok(1);
        };
        if let Some(name) = syntax::called_macro(&path) {
            let call = &tokens[at - usize::from(path[0].is_empty())..];
            let call = &call[..call.iter().position(|token| token.text == "!").unwrap_or(0) + 2];
            let from_std =
                path.len() == 2 || path.iter().any(|part| part == "std" || part == "core");
            if let Some(edit) = outside_input(name, call, scope).filter(|_| from_std) {
                self.edit(scope, span(call), edit);
                return Ok(call.len() - usize::from(path[0].is_empty()));
            } else if path.len() == 2 && scope.local_inner_macros {
                self.edit(scope, start..start, Edit::Replace("${common}::".into()));
            } else if path.len() == 2 {
                self.edit(
                    scope,
                    start..start,
                    Edit::Call(name.to_owned(), exported.is_some()),
                );
            }
        }
        self.facts(scope).mentions.insert(path);
        Ok(1)
    }
}

/// Tells `name!(...)` from `if !(...)`.
fn is_macro_name(token: &Token) -> bool {
    token.is_word
        && !matches!(
            token.text,
            "if" | "while" | "return" | "match" | "in" | "break"
        )
}

/// What to do about a macro that reads something which the judge will not have.
fn outside_input(name: &str, call: &[Token], scope: Scope) -> Option<Edit> {
    // rustc knows whether the call is compiled at all.
    let refuse = |why: &str| Edit::Replace(format!("compile_error!(\"`{name}!` {why}\")"));
    Some(match name {
        "include_str" | "include_bytes" => match call[call.len() - 1]
            .inner
            .first()
            .and_then(syntax::string_value)
        {
            Some(path) => Edit::Include(
                scope.source.path.parent()?.join(path),
                name == "include_bytes",
            ),
            None => refuse("can be bundled only with a plain string as its path"),
        },
        "include" => refuse("cannot be bundled; use `mod` or `include_str!`"),
        "env" | "option_env" => {
            refuse("reads the compiler's environment, which differs on the judge")
        }
        _ => return None,
    })
}

/// Docs, and lint levels that would turn the unused parts of `common` into warnings or errors.
fn is_dropped(attribute: &str) -> bool {
    matches!(attribute, "doc" | "warn" | "deny" | "forbid")
}

fn attributes(item: &Item, scope: Scope, wanted: impl Fn(&str) -> bool) -> String {
    let is_kept = |name: &str| wanted(name) && !is_dropped(name);
    let kept = item
        .attributes
        .iter()
        .filter(|group| is_kept(text(&group.inner, 0)));
    kept.map(|group| format!("#{} ", &scope.source.text[group.span.clone()]))
        .collect()
}

fn visibility(item: &Item, scope: Scope) -> String {
    let written = scope.source.text[span(item.visibility)].to_owned()
        + if item.visibility.is_empty() { "" } else { " " };
    match scope.in_common {
        true => written
            .replace("(crate)", "(in crate)")
            .replace("(in crate", "(in {common}"),
        false => written,
    }
}

/// Widens `span` to whole lines, from the line after the offset `after`, if no other code shares them.
fn with_comments(text: &str, after: usize, span: Range<usize>) -> Range<usize> {
    let line_end = |at: usize| {
        let rest = text[at..].lines().next().unwrap_or_default();
        let code = rest.trim_start();
        (code.is_empty() || code.starts_with("//") && !code.starts_with("///"))
            .then_some(at + rest.len())
    };
    let start = line_end(after)
        .filter(|&start| start <= span.start)
        .unwrap_or(span.start);
    line_end(span.end).map_or(span, |end| start..end)
}

//! Just enough of Rust's grammar, read from tokens. Unlike a syntax tree, tokens reach inside macros.

use proc_macro2::{Literal, Spacing, TokenStream, TokenTree};
use std::ops::Range;

/// `::a::b` is `["", "a", "b"]`, and `$crate` is `crate`.
pub type Path = Vec<String>;

pub struct Token<'a> {
    /// For a group its opening bracket, and for a doc comment `///` or `//!`.
    pub text: &'a str,
    pub span: Range<usize>,
    pub inner: Vec<Token<'a>>,
    pub is_word: bool,
}

/// `None` if a bracket, a string or a comment is left open.
pub fn lex(text: &str) -> Option<Vec<Token<'_>>> {
    let code = text.trim_start_matches('\u{feff}');
    let tokens = code
        .parse()
        .ok()
        .map(|stream| convert(stream, text, text.len() - code.len()));
    proc_macro2::extra::invalidate_current_thread_spans(); // or a long watch would keep every version
    tokens
}

fn convert(stream: TokenStream, source: &str, shift: usize) -> Vec<Token<'_>> {
    let (mut tokens, mut trees) = (Vec::new(), stream.into_iter());
    while let Some(tree) = trees.next() {
        let Range { start, end } = tree.span().byte_range();
        let span = start + shift..end + shift;
        let mut token = Token {
            text: &source[span.clone()],
            span,
            inner: Vec::new(),
            is_word: false,
        };
        match tree {
            TokenTree::Ident(_) => {
                (token.text, token.is_word) = (token.text.trim_start_matches("r#"), true)
            }
            TokenTree::Group(group) => {
                (token.text, token.inner) =
                    (&token.text[..1], convert(group.stream(), source, shift))
            }
            // A doc comment arrives as `#`, perhaps `!`, and a group.
            TokenTree::Punct(punct) if punct.as_char() == '#' && token.text != "#" => {
                let inner = token.text[2..].starts_with('!');
                token.text = if inner { "//!" } else { "///" };
                trees.nth(usize::from(inner));
            }
            TokenTree::Punct(punct) if punct.spacing() == Spacing::Joint => {
                if let Some(pair @ ("::" | "->" | "=>" | "..")) =
                    source.get(token.span.start..token.span.end + 1)
                {
                    (token.text, token.span.end) = (pair, token.span.end + 1);
                    trees.next();
                }
            }
            _ => {}
        }
        tokens.push(token);
    }
    tokens
}

/// Calls `visit` with the span of each token and bracket, doc comments aside.
pub fn for_each_leaf(tokens: &[Token], visit: &mut impl FnMut(Range<usize>)) {
    for Token {
        text, span, inner, ..
    } in tokens
    {
        match *text {
            "///" | "//!" => {}
            "(" | "[" | "{" => {
                visit(span.start..span.start + 1);
                for_each_leaf(inner, visit);
                visit(span.end - 1..span.end);
            }
            _ => visit(span.clone()),
        }
    }
}

/// A token with the same value and no line end in it.
pub fn on_one_line(token: &str) -> String {
    // rustc, too, reads CRLF as LF, even in raw strings.
    match token
        .contains('\n')
        .then(|| syn::parse_str(&token.replace("\r\n", "\n")))
    {
        Some(Ok(syn::Lit::Str(text))) => Literal::string(&text.value()).to_string(),
        Some(Ok(syn::Lit::ByteStr(bytes))) => Literal::byte_string(&bytes.value()).to_string(),
        Some(Ok(syn::Lit::CStr(text))) => Literal::c_string(&text.value()).to_string(),
        _ => token.to_owned(),
    }
}

pub fn string_value(token: &Token) -> Option<String> {
    syn::parse_str::<syn::LitStr>(token.text)
        .ok()
        .map(|literal| literal.value())
}

/// The text of `tokens[at]`, or nothing if `at` is out of range.
pub fn text<'a>(tokens: &[Token<'a>], at: usize) -> &'a str {
    if at < tokens.len() {
        tokens[at].text
    } else {
        ""
    }
}

pub fn span(tokens: &[Token]) -> Range<usize> {
    tokens.first().map_or(0..0, |first| {
        first.span.start..tokens[tokens.len() - 1].span.end
    })
}

pub struct Item<'a> {
    pub tokens: &'a [Token<'a>],
    /// The `[...]` group of each attribute.
    pub attributes: Vec<&'a Token<'a>>,
    pub visibility: &'a [Token<'a>],
    /// `fn`, `mod` and so on, or `!` for a macro call.
    pub keyword: &'a str,
    /// What follows the keyword. For a macro call, all of it.
    pub rest: &'a [Token<'a>],
}

impl<'a> Item<'a> {
    /// The item that `tokens` start with, if any.
    pub fn parse(tokens: &'a [Token<'a>]) -> Option<Self> {
        let (mut at, mut attributes) = (0, Vec::new());
        while text(tokens, at) == "///" || (text(tokens, at), text(tokens, at + 1)) == ("#", "[") {
            attributes.extend(tokens.get(at + 1).filter(|_| tokens[at].text == "#"));
            at += if tokens[at].text == "#" { 2 } else { 1 };
        }
        let public = text(tokens, at) == "pub";
        let visibility = &tokens
            [at..at + usize::from(public) + usize::from(public && text(tokens, at + 1) == "(")];
        at += visibility.len();
        while match (text(tokens, at), text(tokens, at + 1)) {
            ("const", next) => matches!(next, "fn" | "unsafe" | "async" | "extern"),
            (word, next) => {
                matches!(word, "unsafe" | "async" | "extern") && next != "{"
                    || word.starts_with('"')
            }
        } {
            at += 1;
        }
        let (keyword, rest) = match text(tokens, at) {
            word @ ("const" | "static" | "type" | "use" | "crate" | "fn" | "struct" | "enum"
            | "union" | "trait" | "impl" | "mod" | "macro_rules")
                if (word, text(tokens, at + 1)) != ("crate", "::") =>
            {
                (word, at + 1)
            }
            _ => {
                let name = tokens[at..]
                    .iter()
                    .take_while(|token| token.is_word || token.text == "::")
                    .count();
                (name > 0 && text(tokens, at + name) == "!").then_some(("!", at))?
            }
        };
        let has_body = !matches!(keyword, "const" | "static" | "type" | "use");
        let is_body = |i: usize| {
            has_body && tokens[i].text == "{" && !matches!(text(tokens, i + 1), ">" | ",")
        };
        let end = 1 + (rest..tokens.len()).find(|&i| tokens[i].text == ";" || is_body(i))?;
        Some(Self {
            tokens: &tokens[..end],
            attributes,
            visibility,
            keyword,
            rest: &tokens[rest..end],
        })
    }

    pub fn attribute(&self, name: &str) -> Option<&'a [Token<'a>]> {
        self.attributes
            .iter()
            .map(|group| &group.inner[..])
            .find(|inner| text(inner, 0) == name)
    }

    /// What an `impl` is of and for, without its generic parameters and their bounds.
    fn impl_header(&self) -> &'a [Token<'a>] {
        let mut depth = 0;
        let generics = self.rest.iter().position(|token| {
            depth += i32::from(token.text == "<") - i32::from(token.text == ">");
            depth == 0
        });
        let start = generics.filter(|&end| end > 0).map_or(0, |end| end + 1);
        let end = self
            .rest
            .iter()
            .position(|token| token.text == "where")
            .unwrap_or(self.rest.len() - 1);
        self.rest.get(start..end).unwrap_or_default()
    }
}

/// Whether an attribute keeps its item out of every build but those with tests, docs or features.
pub fn is_test_only(attribute: &Token) -> bool {
    /// `None` if it depends on something else.
    fn holds(predicate: &[Token]) -> Option<bool> {
        let arguments = predicate.get(1).map_or(&[][..], |group| &group.inner);
        let parts: Vec<_> = arguments
            .split(|token| token.text == ",")
            .filter(|part| !part.is_empty())
            .map(holds)
            .collect();
        let settled_by = |value: bool| {
            parts
                .contains(&Some(value))
                .then_some(value)
                .or((!parts.contains(&None)).then_some(!value))
        };
        match text(predicate, 0) {
            "test" | "doc" | "doctest" | "feature" => Some(false),
            "all" | "cfg" => settled_by(false),
            "any" => settled_by(true),
            "not" => settled_by(true).map(|value| !value),
            _ => None,
        }
    }
    matches!(text(&attribute.inner, 0), "cfg" | "test") && holds(&attribute.inner) == Some(false)
}

/// Whether the `::` at `at` opens a path, as in `::std::mem`, rather than continuing one.
pub fn is_leading_colons(tokens: &[Token], at: usize) -> bool {
    let before = tokens.get(at.wrapping_sub(1));
    let keywords = [
        "use", "as", "in", "for", "if", "else", "match", "return", "mut", "dyn", "impl", "let",
        "while",
    ];
    text(tokens, at) == "::"
        && before.map_or(true, |token| {
            !token.is_word && token.text != ">" || keywords.contains(&token.text)
        })
}

/// The path that starts at `at`, if any. That of a macro call ends in `!`.
pub fn path_at(tokens: &[Token], mut at: usize) -> Option<Path> {
    let mut path = match text(tokens, at.wrapping_sub(1)) {
        _ if !tokens[at].is_word => return None,
        "::" if is_leading_colons(tokens, at - 1) => vec![String::new()],
        "::" | "." => return None,
        "$" if tokens[at].text != "crate" => return None,
        _ => Vec::new(),
    };
    path.push(tokens[at].text.to_owned());
    while text(tokens, at + 1) == "::" && tokens.get(at + 2).is_some_and(|token| token.is_word) {
        at += 2;
        path.push(tokens[at].text.to_owned());
    }
    let is_call = text(tokens, at + 1) == "!" && matches!(text(tokens, at + 2), "(" | "[" | "{");
    path.extend(is_call.then(|| "!".to_owned()));
    Some(path)
}

pub fn called_macro(path: &[String]) -> Option<&str> {
    path.split_last()
        .filter(|(last, _)| *last == "!")
        .and_then(|(_, rest)| rest.last())
        .map(String::as_str)
}

/// The paths in the header of each `impl` in `tokens`, at any depth. A macro's parameter there adds the path `$`.
pub fn impls(tokens: &[Token]) -> Vec<Vec<Path>> {
    let mut found = Vec::new();
    for at in 0..tokens.len() {
        let is_item = tokens[at].text == "impl"
            && matches!(
                text(tokens, at.wrapping_sub(1)),
                "" | ";" | "{" | "[" | "///" | "*" | "unsafe"
            );
        if let Some(header) = is_item
            .then(|| Item::parse(&tokens[at..]))
            .flatten()
            .map(|item| item.impl_header())
        {
            let has_parameter = header
                .windows(2)
                .any(|pair| pair[0].text == "$" && pair[1].text != "crate");
            found.push(
                [
                    all_paths(header),
                    Vec::from_iter(has_parameter.then(|| vec!["$".to_owned()])),
                ]
                .concat(),
            );
        } else if !tokens[at].inner.is_empty() {
            found.extend(impls(&tokens[at].inner));
        }
    }
    found
}

/// Whether a macro's body defines an item whose name is a parameter, as in `struct $name`.
pub fn defines_parameter(tokens: &[Token]) -> bool {
    (0..tokens.len()).any(|at| {
        match (
            text(tokens, at.wrapping_sub(1)),
            tokens[at].text,
            text(tokens, at + 1),
        ) {
            (_, "struct" | "enum" | "trait" | "type" | "const" | "static", "$")
            | ("pub", "fn", "$") => true,
            _ => defines_parameter(&tokens[at].inner),
        }
    })
}

/// The names that a format string may capture.
pub fn captures(literal: &str) -> impl Iterator<Item = &str> {
    let placeholders = literal
        .split('{')
        .skip(1)
        .filter_map(|rest| rest.split_once('}'))
        .map(|(inside, _)| inside);
    placeholders
        .flat_map(|inside| inside.split(|c: char| !c.is_alphanumeric() && c != '_'))
        .filter(|name| !name.is_empty())
}

pub fn all_paths(tokens: &[Token]) -> Vec<Path> {
    (0..tokens.len())
        .flat_map(|at| {
            path_at(tokens, at)
                .into_iter()
                .chain(all_paths(&tokens[at].inner))
        })
        .collect()
}

/// One of the things that a `use` imports.
pub struct Import {
    /// It may end in `*`.
    pub path: Path,
    pub alias: Option<String>,
    /// As it would be written alone.
    pub text: String,
}

pub fn imports(tree: &[Token], source: &str) -> Vec<Import> {
    let mut found = Vec::new();
    for branch in tree
        .split(|token| matches!(token.text, "," | ";"))
        .filter(|branch| !branch.is_empty())
    {
        let end = branch
            .iter()
            .position(|token| matches!(token.text, "as" | "{"))
            .unwrap_or(branch.len());
        let names = branch[..end]
            .iter()
            .filter(|token| token.is_word || token.text == "*")
            .map(|token| token.text);
        let path: Path = (branch[0].text == "::")
            .then_some("")
            .into_iter()
            .chain(names)
            .map(String::from)
            .collect();
        if text(branch, end) != "{" {
            let alias = branch.get(end + 1).map(|token| token.text.to_owned());
            found.push(Import {
                path,
                alias,
                text: source[span(branch)].to_owned(),
            });
            continue;
        }
        let prefix = &source[span(&branch[..end])];
        for Import {
            path: tail,
            alias,
            text,
        } in imports(&branch[end].inner, source)
        {
            let is_self = tail == ["self"] && end > 0;
            let text = if is_self {
                format!("{prefix}{{{text}}}")
            } else {
                format!("{prefix}{text}")
            };
            found.push(Import {
                path: [&path[..], if is_self { &[] } else { &tail }].concat(),
                alias,
                text,
            });
        }
    }
    found
}

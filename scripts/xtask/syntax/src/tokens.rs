//! Flattens proc-macro2's trees into one list of tokens, each with its place in its file.

use crate::{FileId, ItemId, Symbol, TokenId, Unreadable, DEEPEST_NESTING};
use proc_macro2::{Group, LineColumn, TokenStream, TokenTree};
use std::ops::Range;

const KEYWORDS: [&str; 36] = [
    "_", "as", "async", "break", "const", "continue", "crate", "dyn", "else", "enum", "extern",
    "fn", "for", "if", "impl", "in", "let", "loop", "match", "mod", "move", "mut", "pub", "ref",
    "return", "self", "Self", "static", "struct", "super", "trait", "type", "unsafe", "use",
    "where", "while",
];

#[derive(Clone, Copy, PartialEq)]
pub enum TokenKind {
    Name,
    Keyword,
    /// `$name` or `$crate`.
    Variable,
    Literal,
    /// A doc comment. Other comments lie between tokens, like whitespace.
    Doc,
    Open,
    Close,
    /// A lifetime, `::`, `->`, `=>`, or any other punctuation one character at a time.
    Other,
    /// The token at each end of a file. It is empty, but for any byte order mark.
    Edge,
}

/// Where a token stands.
#[derive(Clone, Copy, PartialEq)]
pub enum Context {
    Code,
    /// In a `macro_rules!`.
    Rules,
    /// Among a macro's arguments, of which the macro can make anything.
    Arguments,
}

pub struct Token {
    pub kind: TokenKind,
    pub symbol: Symbol,
    pub context: Context,
    pub file: FileId,
    pub bytes: Range<usize>,
    /// Both count from 1, and the column counts characters.
    pub line: u32,
    pub column: u32,
    /// For a bracket, the matching one. Otherwise the token itself.
    pub partner: TokenId,
    /// The item that starts here.
    pub item: Option<ItemId>,
}

/// One file's tokens, with an edge at each end. Until `Syntax` takes them, they are numbered from 0
/// and have no symbols. So files can be split up on several threads.
pub struct Tokens(pub(crate) Vec<Token>);

impl Tokens {
    /// `depth` is that of the file's module within its crate.
    pub fn of(text: &str, depth: usize) -> Result<Self, Unreadable> {
        let start = start_of_code(text);
        let trees: TokenStream = text[start..].parse().or(Err(Unreadable::Malformed))?;
        let mut flattener = Flattener {
            tokens: Vec::new(),
            text,
            offset: start,
            position: LineColumn { line: 1, column: 0 },
        };
        flattener.add_edge(0..text.len() - text.trim_start_matches('\u{feff}').len());
        flattener.add_trees(trees, Context::Code, depth)?;
        flattener.add_edge(text.len()..text.len());
        // Or proc-macro2 would keep a copy of every file for as long as the thread lives.
        proc_macro2::extra::invalidate_current_thread_spans();
        Ok(Self(flattener.tokens))
    }
}

/// The offset past any byte order mark and `#!/usr/bin/env` line.
fn start_of_code(text: &str) -> usize {
    let mut code = text.trim_start_matches('\u{feff}');
    if code.starts_with("#!") && !code[2..].trim_start().starts_with('[') {
        code = code.trim_start_matches(|character| character != '\n');
    }
    text.len() - code.len()
}

/// It is quicker than asking for the end of a span.
fn one_character(start: LineColumn) -> Range<LineColumn> {
    let column = start.column + 1;
    start..LineColumn { column, ..start }
}

struct Flattener<'a> {
    tokens: Vec<Token>,
    text: &'a str,
    /// How far the text has been read, in bytes and as proc-macro2 counts.
    offset: usize,
    position: LineColumn,
}

impl Flattener<'_> {
    fn add_trees(
        &mut self,
        trees: TokenStream,
        context: Context,
        depth: usize,
    ) -> Result<(), Unreadable> {
        if depth > DEEPEST_NESTING {
            return Err(Unreadable::TooDeep);
        }
        for tree in trees {
            let span = tree.span();
            let start = span.start();
            // A doc comment comes as several trees, which all span the whole comment.
            if start < self.position {
                continue;
            }
            match tree {
                TokenTree::Group(group) => self.add_group(group, start, context, depth)?,
                TokenTree::Ident(_) => self.add(TokenKind::Name, start..span.end(), context),
                TokenTree::Literal(_) => self.add(TokenKind::Literal, start..span.end(), context),
                TokenTree::Punct(mark) if mark.as_char() == '#' => {
                    self.add(TokenKind::Other, start..span.end(), context)
                }
                TokenTree::Punct(_) => self.add(TokenKind::Other, one_character(start), context),
            }
        }
        Ok(())
    }

    fn add_group(
        &mut self,
        group: Group,
        start: LineColumn,
        outer: Context,
        depth: usize,
    ) -> Result<(), Unreadable> {
        let open = self.tokens.len();
        let context = self.context_inside(outer);
        self.add(TokenKind::Open, one_character(start), outer);
        let closing_bracket = one_character(group.span_close().start());
        let trees = group.stream();
        // With no other owner, the trees are taken rather than copied.
        drop(group);
        self.add_trees(trees, context, depth + 1)?;
        let close = self.tokens.len();
        self.add(TokenKind::Close, closing_bracket, outer);
        self.tokens[open].partner = close;
        self.tokens[close].partner = open;
        Ok(())
    }

    /// For the brackets that open next.
    fn context_inside(&self, outer: Context) -> Context {
        let text_of = |token: &Token| &self.text[token.bytes.clone()];
        // In a macro's rules, a repetition such as `$($part)::*` can spell a macro's name.
        let may_be_name = |token: &Token| {
            matches!(token.kind, TokenKind::Name | TokenKind::Variable) || outer == Context::Rules
        };
        match &self.tokens[..] {
            [.., name, bang] if text_of(bang) == "!" && may_be_name(name) => Context::Arguments,
            [.., word, _, _] if text_of(word) == "macro_rules" && outer == Context::Code => {
                Context::Rules
            }
            _ => outer,
        }
    }

    fn add(&mut self, kind: TokenKind, span: Range<LineColumn>, context: Context) {
        let mut position = span.start;
        let mut bytes = self.advance_to(position)..self.advance_to(span.end);
        if let Some(first_half) = self.take_first_half(kind, &bytes) {
            bytes.start = first_half.bytes.start;
            position.column -= 1;
        }
        let text = &self.text[bytes.clone()];
        let kind = match kind {
            TokenKind::Name if text.starts_with('$') => TokenKind::Variable,
            TokenKind::Name if text.starts_with('\'') => TokenKind::Other,
            TokenKind::Name if KEYWORDS.contains(&text) => TokenKind::Keyword,
            TokenKind::Other if text.starts_with("//") || text.starts_with("/*") => TokenKind::Doc,
            _ => kind,
        };
        self.push(kind, bytes, position, context);
    }

    fn add_edge(&mut self, bytes: Range<usize>) {
        self.push(TokenKind::Edge, bytes, self.position, Context::Code);
    }

    fn push(&mut self, kind: TokenKind, bytes: Range<usize>, at: LineColumn, context: Context) {
        self.tokens.push(Token {
            kind,
            symbol: Symbol::default(),
            context,
            file: 0,
            bytes,
            line: at.line as u32,
            column: at.column as u32 + 1,
            partner: self.tokens.len(),
            item: None,
        });
    }

    /// Removes the last token if it and the next are better read as one, as `$` and `name` are.
    fn take_first_half(&mut self, kind: TokenKind, next: &Range<usize>) -> Option<Token> {
        let last = &self.tokens.last()?.bytes;
        let is_first_half = match &self.text[last.clone()] {
            "$" | "'" => kind == TokenKind::Name,
            ":" => &self.text[next.clone()] == ":",
            "-" | "=" => &self.text[next.clone()] == ">",
            _ => false,
        };
        if is_first_half && last.end == next.start {
            self.tokens.pop()
        } else {
            None
        }
    }

    /// Returns the offset of that position. `Span::byte_range` is far slower.
    fn advance_to(&mut self, target: LineColumn) -> usize {
        let mut characters = self.text[self.offset..].chars();
        while self.position < target {
            if characters.next() == Some('\n') {
                self.position.line += 1;
                self.position.column = 0;
            } else {
                self.position.column += 1;
            }
        }
        self.offset = self.text.len() - characters.as_str().len();
        self.offset
    }
}

//! The text of string literals.

/// A literal's text, as in `br#"contents"#`.
struct Parts<'a> {
    /// `b`, `c` or nothing.
    prefix: &'a str,
    is_raw: bool,
    quote: char,
    contents: &'a str,
}

fn parts(literal: &str) -> Option<Parts<'_>> {
    let (opening, rest) = literal.split_at(literal.find(['"', '\''])?);
    let quote = rest.chars().next()?;
    Some(Parts {
        prefix: opening.trim_end_matches(['r', '#']),
        is_raw: opening.contains('r'),
        quote,
        contents: rest[1..].trim_end_matches('#').strip_suffix(quote)?,
    })
}

/// The value of a string such as a path. `None` for other tokens, and for escapes that no path
/// needs.
pub fn value(literal: &str) -> Option<String> {
    let parts = parts(literal).filter(|parts| parts.prefix.is_empty() && parts.quote == '"')?;
    let mut value = String::new();
    let mut characters = parts.contents.chars();
    while let Some(mut character) = characters.next() {
        if character == '\\' && !parts.is_raw {
            character = characters
                .next()
                .filter(|next| matches!(next, '\\' | '"' | '\''))?;
        }
        value.push(character);
    }
    Some(value)
}

/// The `#[doc = "..."]` that a doc comment stands for.
pub fn doc_as_attribute(comment: &str) -> String {
    let (opening, mut text) = comment.split_at(3);
    if opening.starts_with("/*") {
        text = text.strip_suffix("*/").unwrap_or(text);
    }
    let bang = if opening.ends_with('!') { "!" } else { "" };
    format!("#{bang}[doc = \"{}\"]", text.escape_default())
}

/// A literal of the same value in printable ASCII, and so on one line.
pub fn in_plain_ascii(literal: &str) -> String {
    let is_plain = |character: char| matches!(character, ' '..='~');
    let Some(parts) = parts(literal).filter(|_| !literal.chars().all(is_plain)) else {
        return literal.to_owned();
    };
    let mut escaped = String::new();
    let mut characters = parts.contents.chars();
    while let Some(character) = characters.next() {
        match character {
            '\\' | '"' if parts.is_raw => escaped.extend(['\\', character]),
            '\\' if characters.as_str().starts_with('\n') => {
                characters = characters
                    .as_str()
                    .trim_start_matches([' ', '\t', '\n', '\r'])
                    .chars();
            }
            '\\' => {
                escaped.push(character);
                escaped.extend(characters.next());
            }
            _ if is_plain(character) => escaped.push(character),
            _ => escaped.extend(character.escape_default()),
        }
    }
    format!("{}{1}{escaped}{1}", parts.prefix, parts.quote)
}

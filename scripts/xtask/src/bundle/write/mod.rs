//! Step 3: writes the submission.
//!
//! ```text
//! fn main() { ... }        the solution's main file, with every line in its place
//! mod helper { ... }       its other files
//! // Library code follows.
//! pub mod common { ... }   a module for each library
//! ```
//!
//! `links` and `macros` say what must change for several crates to mean the same as one, `edits`
//! finds the tokens that this applies to, and `printer` copies all the others.

mod edits;
mod links;
mod macros;
mod printer;

use super::choose::{Choice, Names};
use super::program::{CrateId, ModuleId, Program, Role, SOLUTION, SOLUTION_ROOT};
use super::{Inputs, Layout, Listing, Request};
use anyhow::Result;
use edits::Editor;
use links::Links;
use macros::Macros;
use printer::{Printer, Style};

const LIBRARY_COMMENT: &str = "// Library code follows, cut down to what the solution above uses.";

pub fn write(
    names: &mut Names,
    choice: &Choice,
    request: &Request,
    inputs: &mut Inputs,
) -> Result<Listing> {
    let links = Links::new(names, choice);
    let program = names.program;
    let macros = Macros::new(program, choice);
    let moved: Vec<ModuleId> = program.crates[SOLUTION]
        .modules
        .clone()
        .filter(|&module| moves_below(module, program, &macros))
        .collect();
    let mut editor = Editor {
        program,
        names,
        choice,
        links: &links,
        macros: &macros,
        moved: &moved,
        is_2024: request.edition >= "2024",
        inputs,
    };
    let mut printer = Printer::new(program);

    printer.main_file(&editor.module(SOLUTION_ROOT)?);
    for declaration in moved
        .iter()
        .filter_map(|&module| program.modules[module].declaration)
    {
        printer.start_paragraph();
        printer.item(&editor.moved_declaration(declaration)?);
    }
    let solution_end = printer.length();
    if links.libraries().is_empty() {
        return Ok(printer.finish(solution_end));
    }

    printer.start_paragraph();
    printer.own_line(LIBRARY_COMMENT);
    printer.own_line(&links.imports(SOLUTION_ROOT, names));
    printer.own_line(&macros.std_macros_restored());
    let style = match request.layout {
        Layout::Compact => Style::Compact,
        Layout::Readable => Style::Readable,
    };
    for (library, name) in links.libraries() {
        printer.own_text(&format!(
            "{} pub mod {name} ",
            allowed_lints(program, library)
        ));
        printer.braced(&editor.module(program.crates[library].root)?, style);
        printer.own_text("\n");
    }
    Ok(printer.finish(solution_end))
}

/// The solution's lint levels reach the libraries too, as they do not under Cargo. To allow what
/// it forbids is an error, so `unsafe_code` is named only where it is needed.
fn allowed_lints(program: &Program, library: CrateId) -> &'static str {
    let tokens = program.crates[library].tokens.clone();
    match program.syntax.symbol("unsafe") {
        Some(word) if program.syntax.contains(tokens, word) => {
            "#[allow(warnings, unused, unsafe_code, static_mut_refs)]"
        }
        _ => "#[allow(warnings, unused)]",
    }
}

/// Whether a file of the solution means the same below the main file, where it can keep its layout.
fn moves_below(id: ModuleId, program: &Program, macros: &Macros) -> bool {
    let module = &program.modules[id];
    let is_top_level = module.parent == Some(SOLUTION_ROOT)
        && module
            .declaration
            .is_some_and(|item| program.role(item) == Role::Free);
    let has_own_file = module.file != program.modules[SOLUTION_ROOT].file;
    is_top_level && has_own_file && !module.shares_macros && !macros.would_see_later_macro(id)
}

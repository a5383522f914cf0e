//! Follows `mod` items from a crate's root file to its other files.

use super::Fault;
use crate::bundle::inputs::{normalized, Inputs};
use crate::bundle::program::{Program, Source, SOLUTION_ROOT};
use anyhow::anyhow;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::thread;
use xtask_syntax::{literal, ItemId, ItemKind, Tokens, Unreadable, DEEPEST_NESTING};

/// Returns the crate's root.
pub fn read(
    program: &mut Program,
    inputs: &mut Inputs,
    root_file: &Path,
    features: &[String],
) -> Result<ItemId, Fault> {
    let root = program.syntax.add_root();
    let mut reader = ModuleReader {
        program,
        inputs,
        features,
        folders: HashMap::from([(root, Folders::same(folder_of(root_file)))]),
    };
    let mut files = vec![reader.read_file(root_file, root)?];
    // Each round takes the files that those of the round before have declared.
    while !files.is_empty() {
        let first_new = reader.program.syntax.items.len();
        reader.add_files(std::mem::take(&mut files))?;
        for item in first_new..reader.program.syntax.items.len() {
            if reader.program.kind(item) == ItemKind::Module
                && !reader.program.syntax.is_in_macro(item)
            {
                files.extend(reader.read_module(item)?);
            }
        }
    }
    Ok(root)
}

/// A module's file that has been read, but not yet split into tokens.
struct File {
    module: ItemId,
    /// How many modules are around that one.
    depth: usize,
    source: Source,
    text: String,
}

/// It takes most of the time for a large library, so it uses every core.
fn split_into_tokens(files: &[File]) -> Vec<Result<Tokens, Unreadable>> {
    let split = |part: &[File]| -> Vec<Result<Tokens, Unreadable>> {
        part.iter()
            .map(|file| Tokens::of(&file.text, file.depth))
            .collect()
    };
    let cores = thread::available_parallelism().map_or(1, usize::from);
    thread::scope(|scope| {
        let parts = files.chunks(files.len().div_ceil(cores));
        let workers: Vec<_> = parts.map(|part| scope.spawn(move || split(part))).collect();
        let results = workers
            .into_iter()
            .map(|worker| worker.join().expect("no worker panics"));
        results.flatten().collect()
    })
}

/// Where the files of a module's children are.
struct Folders {
    /// What a `#[path]` is relative to.
    of_paths: PathBuf,
    of_children: PathBuf,
}

impl Folders {
    fn same(folder: &Path) -> Self {
        Self {
            of_paths: folder.to_owned(),
            of_children: folder.to_owned(),
        }
    }
}

fn folder_of(file: &Path) -> &Path {
    file.parent().unwrap_or(file)
}

struct ModuleReader<'a> {
    program: &'a mut Program,
    inputs: &'a mut Inputs,
    features: &'a [String],
    folders: HashMap<ItemId, Folders>,
}

impl ModuleReader<'_> {
    /// `None` if it has no file of its own.
    fn read_module(&mut self, module: ItemId) -> Result<Option<File>, Fault> {
        let syntax = &self.program.syntax;
        let declaration = &syntax.items[module];
        let outer = &self.folders[&syntax.module_of(module)];
        let own_folder = outer.of_children.join(syntax.text(declaration.keyword + 1));
        let given = syntax
            .attribute(module, "path")
            .and_then(|path| literal::value(syntax.text(path.arguments.start)))
            .map(|path| outer.of_paths.join(path));

        if declaration.body.is_some() {
            let folders = Folders::same(&given.unwrap_or(own_folder));
            self.folders.insert(module, folders);
            return Ok(None);
        }
        let choices = match &given {
            Some(path) => vec![path.clone()],
            None => vec![own_folder.with_extension("rs"), own_folder.join("mod.rs")],
        };
        let Some(path) = self.find_file(module, &choices)? else {
            return Ok(None);
        };
        let mut folders = Folders::same(folder_of(path));
        if given.is_none() {
            folders.of_children = own_folder;
        } else if self.is_inside_file(module, path) {
            return Err(anyhow!("{} includes itself as a module", self.inputs.shown(path)).into());
        }
        self.folders.insert(module, folders);
        self.read_file(path, module).map(Some)
    }

    fn is_inside_file(&self, module: ItemId, path: &Path) -> bool {
        let program = &self.program;
        let mut bodies = program
            .syntax
            .ancestors(module)
            .filter_map(|outer| program.item(outer).body.as_ref());
        bodies.any(|body| normalized(&program.source_of(body.start).path) == normalized(path))
    }

    fn read_file(&mut self, path: &Path, module: ItemId) -> Result<File, Fault> {
        // The main file is submitted as it is, even with a byte order mark or CRLF.
        let text = match module {
            SOLUTION_ROOT => self.inputs.read_text(path)?,
            _ => self.inputs.read_clean(path)?,
        };
        Ok(File {
            module,
            depth: self.program.syntax.ancestors(module).count(),
            source: Source {
                path: path.to_owned(),
                shown: self.inputs.shown(path),
            },
            text,
        })
    }

    fn add_files(&mut self, files: Vec<File>) -> Result<(), Fault> {
        let results = split_into_tokens(&files);
        for (
            File {
                module,
                source,
                text,
                ..
            },
            result,
        ) in files.into_iter().zip(results)
        {
            let shown = source.shown.clone();
            match result {
                Ok(tokens) => self
                    .program
                    .syntax
                    .add_file(text, tokens, module, self.features),
                Err(Unreadable::Malformed) => return Err(Fault::Malformed { shown, text }),
                Err(Unreadable::TooDeep) => {
                    let limit =
                        format!("modules and brackets can be nested {DEEPEST_NESTING} deep");
                    return Err(anyhow!("{shown} is nested too deeply: {limit}").into());
                }
            }
            self.program.sources.push(source);
        }
        Ok(())
    }

    /// `None` if there is no file and a `cfg` may excuse that, which rustc will know.
    fn find_file<'p>(
        &mut self,
        module: ItemId,
        choices: &'p [PathBuf],
    ) -> Result<Option<&'p PathBuf>, Fault> {
        let syntax = &self.program.syntax;
        let keyword = syntax.items[module].keyword;
        let location = self.program.location(keyword);
        for attribute in syntax.attributes(module) {
            if attribute.name == "cfg_attr" && syntax.contains(attribute.tokens, "path") {
                let advice = "a `path` inside `cfg_attr` cannot be bundled. Use `cfg` and `path`";
                return Err(anyhow!("{location}: {advice}").into());
            }
        }
        let found: Vec<&PathBuf> = choices
            .iter()
            .filter(|path| self.inputs.exists(path))
            .collect();
        match found[..] {
            [path] => Ok(Some(path)),
            [] if syntax.attribute(module, "cfg").is_some() => Ok(None),
            _ => {
                let name = syntax.text(keyword + 1);
                let shown: Vec<String> =
                    choices.iter().map(|path| self.inputs.shown(path)).collect();
                let choices = shown.join(" and ");
                Err(Fault::Mistake(format!(
                    "{location}: module `{name}` needs exactly one of {choices}"
                )))
            }
        }
    }
}

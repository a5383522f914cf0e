//! Follows `mod` items from a crate's root file to its other files, and gives each item its place.

use super::Fault;
use crate::bundle::inputs::Inputs;
use crate::bundle::program::{CrateId, Module, ModuleId, Place, Program, Role, Source, SOLUTION};
use anyhow::anyhow;
use std::ops::Range;
use std::path::{Path, PathBuf};
use xtask_syntax::{literal, Attribute, FileId, ItemId, ItemKind, TokenId};

/// No real crate nests its modules this deep.
const DEEPEST_NESTING: usize = 32;

pub fn read(
    program: &mut Program,
    inputs: &mut Inputs,
    krate: CrateId,
    root_file: &Path,
) -> Result<(), Fault> {
    let mut reader = ModuleReader {
        program,
        inputs,
        krate,
    };
    let folders = Folders::same(folder_of(root_file), 0);
    reader.read_file(root_file, None, &folders)
}

/// Where the files of a module's children are.
struct Folders {
    /// What a `#[path]` is relative to.
    of_paths: PathBuf,
    of_children: PathBuf,
    depth: usize,
}

impl Folders {
    fn same(folder: &Path, depth: usize) -> Self {
        Self {
            of_paths: folder.to_owned(),
            of_children: folder.to_owned(),
            depth,
        }
    }
}

fn folder_of(file: &Path) -> &Path {
    file.parent().unwrap_or(file)
}

struct ModuleReader<'a> {
    program: &'a mut Program,
    inputs: &'a mut Inputs,
    krate: CrateId,
}

impl ModuleReader<'_> {
    fn read_file(
        &mut self,
        path: &Path,
        declaration: Option<ItemId>,
        folders: &Folders,
    ) -> Result<(), Fault> {
        let shown = self.inputs.shown(path);
        if folders.depth > DEEPEST_NESTING {
            return Err(anyhow!("{shown} includes itself as a module").into());
        }
        // The main file is submitted as it is, even with a byte order mark or CRLF.
        let text = if self.program.sources.is_empty() {
            self.inputs.read_text(path)?
        } else {
            self.inputs.read_clean(path)?
        };
        let Ok(file) = self.program.syntax.add_file(&text) else {
            return Err(Fault::Unbalanced { shown, text });
        };
        let path = path.to_owned();
        self.program.sources.push(Source { path, shown });
        self.program
            .places
            .resize(self.program.syntax.items.len(), Place::default());
        let contents = &self.program.syntax.files[file];
        let items = self.program.syntax.outermost(contents.items.clone());
        self.add_module(declaration, file, contents.tokens.clone(), &items, folders)
    }

    fn add_module(
        &mut self,
        declaration: Option<ItemId>,
        file: FileId,
        body: Range<TokenId>,
        items: &[ItemId],
        folders: &Folders,
    ) -> Result<(), Fault> {
        let id = self.program.modules.len();
        let mut attributes = self.program.syntax.inner_attributes(body.start);
        if let Some(declaration) = declaration {
            attributes.extend(self.program.syntax.attributes(declaration));
            self.program.declared.insert(declaration, id);
        }
        let is_disabled = self.is_disabled(&attributes);
        self.program.modules.push(Module {
            krate: self.krate,
            parent: declaration.map(|item| self.program.module_of(item)),
            declaration,
            file,
            body,
            items: Vec::new(),
            shares_macros: attributes
                .iter()
                .any(|attribute| attribute.name == "macro_use"),
        });
        if !is_disabled {
            for &item in items {
                self.place(item, id, Role::Free, folders)?;
            }
        }
        Ok(())
    }

    fn is_disabled(&self, attributes: &[Attribute]) -> bool {
        let features = &self.program.crates[self.krate].features;
        self.program.syntax.is_disabled(attributes, features)
    }

    fn place(
        &mut self,
        item: ItemId,
        module: ModuleId,
        role: Role,
        folders: &Folders,
    ) -> Result<(), Fault> {
        let kind = self.program.kind(item);
        // A call inside code may be just the start of what its attributes apply to.
        let is_whole = role != Role::Template && (role, kind) != (Role::Embedded, ItemKind::Call);
        if is_whole && self.is_disabled(&self.program.syntax.attributes(item)) {
            return Ok(());
        }
        self.program.places[item] = Place { module, role };
        self.program.modules[module].items.push(item);
        let role_of_children = match (role, kind) {
            (Role::Template, _) | (_, ItemKind::Macro | ItemKind::Call) => Role::Template,
            (_, ItemKind::Module) => return self.read_child(item, folders),
            (_, ItemKind::Use) => role,
            (Role::Free, ItemKind::Impl | ItemKind::Trait) if self.krate != SOLUTION => {
                Role::Member
            }
            _ => Role::Embedded,
        };
        for child in self.program.syntax.children(item) {
            self.place(child, module, role_of_children, folders)?;
        }
        Ok(())
    }

    fn read_child(&mut self, item: ItemId, outer: &Folders) -> Result<(), Fault> {
        let syntax = &self.program.syntax;
        let declaration = &syntax.items[item];
        let own_folder = outer.of_children.join(syntax.text(declaration.keyword + 1));
        let given = syntax
            .attribute(item, "path")
            .and_then(|path| literal::value(syntax.text(path.arguments.start)))
            .map(|path| outer.of_paths.join(path));
        let depth = outer.depth + 1;

        if let Some(body) = declaration.body.clone() {
            let folders = Folders::same(&given.unwrap_or(own_folder), depth);
            return self.add_module(
                Some(item),
                declaration.file,
                body,
                &syntax.children(item),
                &folders,
            );
        }
        let choices = match &given {
            Some(path) => vec![path.clone()],
            None => vec![own_folder.with_extension("rs"), own_folder.join("mod.rs")],
        };
        let Some(path) = self.find_file(item, &choices)? else {
            return Ok(());
        };
        let mut folders = Folders::same(folder_of(path), depth);
        if given.is_none() {
            folders.of_children = own_folder;
        }
        self.read_file(path, Some(item), &folders)
    }

    /// `None` if there is no file and a `cfg` may excuse that, which rustc will know.
    fn find_file<'p>(
        &mut self,
        item: ItemId,
        choices: &'p [PathBuf],
    ) -> Result<Option<&'p PathBuf>, Fault> {
        let syntax = &self.program.syntax;
        let location = self.program.location(item);
        for attribute in syntax.attributes(item) {
            if attribute.name == "cfg_attr"
                && attribute.tokens.into_iter().any(|at| syntax.is(at, "path"))
            {
                let advice = "a `path` inside `cfg_attr` cannot be bundled; use `cfg` and `path`";
                return Err(anyhow!("{location}: {advice}").into());
            }
        }
        let found: Vec<&PathBuf> = choices
            .iter()
            .filter(|path| self.inputs.exists(path))
            .collect();
        match found[..] {
            [path] => Ok(Some(path)),
            [] if syntax.attribute(item, "cfg").is_some() => Ok(None),
            _ => {
                let name = syntax.text(syntax.items[item].keyword + 1);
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

//! Step 1: reads the solution's crate, and each library that is named in a crate already read.

mod manifest;
mod modules;
mod packages;

use super::inputs::Inputs;
use super::program::{Crate, CrateId, Extern, MacroLink, Program, SOLUTION};
use packages::{Package, PackageId, PROBLEM};
use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use xtask_syntax::{ItemId, ItemKind, Symbol};

/// What to say after the name of a crate that comes from a registry or from git.
const NOT_ON_THE_JUDGE: &str = "is not on the judge, which has only std. If it needs only std \
    itself, copy it into libs/ and depend on it by its path, as docs/bundle.md shows";

/// Why a program could not be read.
pub enum Fault {
    /// A file is not made of Rust's tokens, or it leaves a bracket open.
    Malformed { shown: String, text: String },
    /// Another mistake in the user's Rust.
    Mistake(String),
    /// The command cannot do its job.
    Failure(anyhow::Error),
}

impl From<anyhow::Error> for Fault {
    fn from(error: anyhow::Error) -> Self {
        Self::Failure(error)
    }
}

pub fn read(manifest: &Path, main: &Path, inputs: &mut Inputs) -> Result<Program, Fault> {
    // To Cargo, a checker or a generator is an example, and those get the dev-dependencies too.
    let is_example = main != manifest.with_file_name("src/main.rs");
    let packages = packages::read(manifest, is_example, inputs)?;
    let mut reader = Reader {
        program: Program::default(),
        inputs,
        packages: &packages,
        libraries: HashMap::new(),
    };
    reader.read_crate("main", main, PROBLEM)?;
    Ok(reader.program)
}

struct Reader<'a> {
    program: Program,
    inputs: &'a mut Inputs,
    packages: &'a [Package],
    libraries: HashMap<PackageId, CrateId>,
}

impl Reader<'_> {
    fn read_crate(&mut self, name: &str, file: &Path, package: PackageId) -> Result<(), Fault> {
        let id = self.program.crates.len();
        let features = self.packages[package].features.clone();
        let first_token = self.program.syntax.tokens.len();
        let root = modules::read(&mut self.program, self.inputs, file, &features)?;
        self.program.crates.push(Crate {
            name: name.to_owned(),
            root,
            tokens: first_token..self.program.syntax.tokens.len(),
            features,
            externs: BTreeMap::new(),
            macro_links: Vec::new(),
        });
        self.read_dependencies(id, package)?;
        for item in self.program.item(root).children.clone() {
            if self.program.kind(item) == ItemKind::ExternCrate {
                self.declare_extern_crate(id, item);
            }
        }
        Ok(())
    }

    fn read_dependencies(&mut self, krate: CrateId, id: PackageId) -> Result<(), Fault> {
        let package = &self.packages[id];
        if let (SOLUTION, Some(own)) = (krate, &package.manifest.library) {
            self.read_if_named(krate, &own.name, id)?;
        }
        for dependency in &package.manifest.dependencies {
            let key = dependency.key.replace('-', "_");
            if let Some(&target) = package.dependencies.get(&dependency.key) {
                match &self.packages[target].manifest.library {
                    Some(library) if !dependency.is_renamed => {
                        self.read_if_named(krate, &library.name, target)?
                    }
                    _ => self.read_if_named(krate, &key, target)?,
                }
            } else if let (None, Some(name)) = (&dependency.manifest, self.word_in(krate, &key)) {
                let target = Extern::Unavailable(NOT_ON_THE_JUDGE.to_owned());
                self.program.crates[krate].externs.insert(name, target);
            }
        }
        Ok(())
    }

    /// Like rustc, this ignores a dependency that `user` never names.
    fn read_if_named(
        &mut self,
        user: CrateId,
        name: &str,
        package: PackageId,
    ) -> Result<(), Fault> {
        let manifest = &self.packages[package].manifest;
        let (Some(name), Some(library)) = (self.word_in(user, name), &manifest.library) else {
            return Ok(());
        };
        let target = if let Some(obstacle) = manifest.obstacle {
            Extern::Unavailable(obstacle.to_owned())
        } else if let Some(&known) = self.libraries.get(&package) {
            Extern::Library(known)
        } else {
            let id = self.program.crates.len();
            self.libraries.insert(package, id);
            self.read_crate(&library.name, &library.path, package)?;
            Extern::Library(id)
        };
        self.program.crates[user].externs.insert(name, target);
        Ok(())
    }

    fn word_in(&self, krate: CrateId, word: &str) -> Option<Symbol> {
        let syntax = &self.program.syntax;
        let tokens = self.program.crates[krate].tokens.clone();
        syntax
            .symbol(word)
            .filter(|_| syntax.contains(tokens, word))
    }

    /// An `extern crate` at a crate's root gives all of its modules a name to start paths with.
    fn declare_extern_crate(&mut self, id: CrateId, item: ItemId) {
        let syntax = &self.program.syntax;
        let krate = &mut self.program.crates[id];
        let declaration = &syntax.items[item];
        let Some(name) = declaration.target() else {
            return;
        };
        let target = match (krate.externs.get(&name), syntax.name(name)) {
            (Some(known), _) => known.clone(),
            (None, "alloc" | "core" | "std") if id != SOLUTION => Extern::Std,
            (None, "self") if id != SOLUTION => Extern::Library(id),
            (None, _) => return,
        };
        if let (Extern::Library(source), Some(found)) =
            (&target, syntax.attribute(item, "macro_use"))
        {
            krate.macro_links.push(MacroLink {
                source: *source,
                only: syntax.paths(found.arguments).concat(),
            });
        }
        if let Some(name) = declaration.name {
            if !matches!(syntax.name(name), "core" | "std") {
                krate.externs.insert(name, target);
            }
        }
    }
}

//! Step 2: chooses the items of the libraries that the solution needs, by their names alone.
//!
//! All of the solution is kept. From there on, each name in kept code keeps more:
//!
//! | a library's  | is kept when                                                      | see       |
//! | ------------ | ----------------------------------------------------------------- | --------- |
//! | module       | its name occurs in a path                                         | `named`   |
//! | item, import | its name occurs, and its module can be reached                    | `named`   |
//! | macro call   | a name that it may define occurs                                  | `made`    |
//! | method       | its name occurs. That also counts as naming any trait that has it | `unnamed` |
//! | `impl`       | its trait and its type are kept, where they are a library's       | `impls`   |
//!
//! Every doubt keeps an item. Too much costs bytes, but too little could change what the program
//! does: a lost `Drop` is no compile error, and neither is a lost constant in a pattern.
//!
//! Resolving paths would keep a little less, but it means imitating rustc, and each slip is
//! such a silent change. Asking rustc for dead code takes several compiles, and keeping whole
//! modules makes submissions many times larger.

mod agenda;
mod catalog;
mod crates;
mod impls;
mod made;
mod meaning;
mod named;
mod unnamed;

pub use crates::CrateNames;

use super::expansion::{words, Expansions};
use super::index::Index;
use super::program::{Program, SOLUTION, SOLUTION_ROOT};
use super::Keep;
use agenda::{Agenda, Fact};
use anyhow::Result;
use catalog::Catalog;
use xtask_syntax::{ItemId, ItemKind, Usage};

pub struct Choice {
    agenda: Agenda,
    pub crate_names: CrateNames,
}

impl Choice {
    pub fn has(&self, item: ItemId) -> bool {
        self.agenda.knows(Fact::Kept(item))
    }
}

pub fn choose(index: &Index, expansions: &Expansions, keep: Keep) -> Result<Choice> {
    let mut chooser = Chooser {
        program: index.program,
        index,
        catalog: Catalog::new(index, expansions),
        keep,
        agenda: Agenda::default(),
        crate_names: CrateNames::default(),
    };
    chooser.agenda.add(Fact::Kept(SOLUTION_ROOT));
    chooser.watch_unnamed(expansions);
    while let Some(fact) = chooser.agenda.next_news() {
        match fact {
            Fact::Kept(item) => chooser.keep_item(item)?,
            Fact::Reachable(module) => chooser.watch_children(module),
            Fact::InGlob(name) => chooser.follow_glob(name),
            Fact::HasCode(_) | Fact::Occurs(..) => {}
        }
    }
    Ok(Choice {
        agenda: chooser.agenda,
        crate_names: chooser.crate_names,
    })
}

struct Chooser<'a> {
    program: &'a Program,
    index: &'a Index<'a>,
    catalog: Catalog<'a>,
    keep: Keep,
    agenda: Agenda,
    crate_names: CrateNames,
}

impl Chooser<'_> {
    fn keep_item(&mut self, item: ItemId) -> Result<()> {
        let program = self.program;
        for outer in program.syntax.ancestors(item) {
            self.agenda.add(Fact::Kept(outer));
            if program.kind(item) != ItemKind::Module {
                self.agenda.add(Fact::HasCode(outer));
            }
        }
        for mention in program.syntax.mentions(item) {
            self.agenda.add(Fact::Occurs(mention.name, mention.usage));
            if mention.usage == Usage::Prefix {
                self.keep_crates_named(mention, item)?;
            }
        }
        if self.index.has_callbacks && program.kind(item) == ItemKind::Call {
            for word in words(program.item(item).tokens.clone(), program) {
                self.agenda.add(Fact::Occurs(word, Usage::Call));
            }
        }
        let is_prunable = self.is_prunable(item);
        match program.kind(item) {
            ItemKind::Module if is_prunable => self.agenda.add(Fact::Reachable(item)),
            ItemKind::Use if is_prunable => {}
            ItemKind::Trait if is_prunable => self.keep_named_members(item),
            ItemKind::Impl if is_prunable && self.catalog.may_lose_members(item) => {
                self.keep_named_members(item)
            }
            _ => self.keep_all_children(item),
        }
        Ok(())
    }

    /// Whether parts of the item can be left out. What is inside a function goes with it, whole.
    fn is_prunable(&self, item: ItemId) -> bool {
        let program = self.program;
        let mut ancestors = program.syntax.ancestors(item);
        self.keep == Keep::Needed
            && program.crate_of(item) != SOLUTION
            && ancestors
                .all(|outer| matches!(program.kind(outer), ItemKind::Module | ItemKind::Use))
    }

    fn keep_named_members(&mut self, holder: ItemId) {
        for &member in &self.program.item(holder).children {
            match (self.program.kind(member), self.program.item(member).name) {
                (ItemKind::Disabled, _) => {}
                (ItemKind::Value, Some(name)) => {
                    let is_named = vec![Fact::Occurs(name, Usage::Member)];
                    self.agenda.add_when(vec![is_named], Fact::Kept(member));
                }
                _ => self.agenda.add(Fact::Kept(member)),
            }
        }
    }

    fn keep_all_children(&mut self, item: ItemId) {
        for &child in &self.program.item(item).children {
            if self.program.kind(child) != ItemKind::Disabled {
                self.agenda.add(Fact::Kept(child));
            }
        }
    }
}

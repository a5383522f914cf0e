//! What a module's code uses without naming it: `x.double()` needs whichever trait in scope has a
//! `double`.

use super::macros::Made;
use super::names::{Binding, Names};
use crate::bundle::program::{ModuleId, Role};
use std::collections::HashMap;
use xtask_syntax::{ItemId, ItemKind, Segment, Symbol};

/// A binding that is or may be a trait.
#[derive(Clone)]
pub struct TraitBinding {
    pub binding: Binding,
    /// `None` if they are not known, as for any import from std.
    pub members: Option<Vec<Symbol>>,
}

pub struct Traits {
    by_module: Vec<Option<Vec<TraitBinding>>>,
}

impl Traits {
    pub fn new(modules: usize) -> Self {
        Self {
            by_module: vec![None; modules],
        }
    }

    pub fn in_scope(
        &mut self,
        viewer: ModuleId,
        names: &mut Names,
        made: &HashMap<ItemId, Made>,
    ) -> Vec<TraitBinding> {
        let mut found = Vec::new();
        for &module in &names.view(viewer).modules {
            for own in self.by_module[module].get_or_insert_with(|| own_traits(module, names, made))
            {
                if names.can_see(viewer, &own.binding) {
                    found.push(own.clone());
                }
            }
        }
        found
    }
}

fn own_traits(
    module: ModuleId,
    names: &mut Names,
    made: &HashMap<ItemId, Made>,
) -> Vec<TraitBinding> {
    let program = names.program;
    let mut found = Vec::new();
    for &item in &program.modules[module].items {
        let may_bind_trait = matches!(
            program.kind(item),
            ItemKind::Trait | ItemKind::Import | ItemKind::Glob | ItemKind::Call
        );
        if may_bind_trait && program.role(item) == Role::Free {
            let members = members(item, names, made);
            if !members.as_ref().is_some_and(Vec::is_empty) {
                let binding = names.binding(item);
                found.push(TraitBinding { binding, members });
            }
        }
    }
    found
}

fn members(item: ItemId, names: &mut Names, made: &HashMap<ItemId, Made>) -> Option<Vec<Symbol>> {
    let program = names.program;
    let meaning = names.meaning(item);
    let is_glob = program.kind(item) == ItemKind::Glob;
    let is_capitalised = match program.item(item).path.last() {
        Some(&Segment::Name(name)) => program.syntax.name(name).starts_with(char::is_uppercase),
        _ => false,
    };
    if meaning.is_open && (is_glob || is_capitalised) {
        return None;
    }
    let mut members = Vec::new();
    for target in meaning.items() {
        match (program.kind(target), made.get(&target)) {
            // The glob is of an enum or a module that a macro makes.
            (_, Some(_)) if is_glob => return None,
            (_, Some(made)) if made.has_imports => return None,
            (_, Some(made)) => members.extend(&made.trait_members),
            (ItemKind::Trait, _) => {
                for member in program.syntax.children(target) {
                    // A macro call has no name, and may write any.
                    members.push(program.item(member).name?);
                }
            }
            _ => {}
        }
    }
    Some(members)
}

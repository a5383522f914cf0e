//! Credits each module with what the macros that it calls would bring into it, since names in a macro are
//! resolved where it is called. Macros are matched by name alone.

use super::modules::{Id, Macro, Module};
use super::syntax::{called_macro, Path};
use std::collections::{HashMap, HashSet};

/// Passing one of these to a macro does not define it.
const STD_NAMES: &str =
    "u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize f32 f64 bool char str String Vec Option \
    true false pub fn const struct as";

pub fn expand(modules: &mut [Module]) {
    let mut definitions: HashMap<&str, Vec<(Id, &Macro)>> = HashMap::new();
    for (id, module) in modules.iter().enumerate() {
        module
            .facts
            .macros
            .iter()
            .for_each(|own| definitions.entry(&own.name).or_default().push((id, own)));
    }
    // The macros that a call runs, directly or through others.
    let run_by = |caller: Id, call: &Path| {
        let (mut run, mut seen, mut calls) =
            (Vec::<&Macro>::new(), HashSet::new(), vec![call.clone()]);
        while let Some(call) = calls.pop() {
            let named = called_macro(&call)
                .and_then(|name| definitions.get(name))
                .map_or(&[][..], Vec::as_slice);
            let has_own = call.len() == 2 && named.iter().any(|&(id, _)| id == caller);
            for &(id, defined) in named.iter().filter(|&&(id, _)| id == caller || !has_own) {
                let same_crate = modules[id].in_common == modules[caller].in_common;
                if (same_crate || defined.exported) && seen.insert((id, &defined.name)) {
                    calls.extend(
                        defined
                            .paths
                            .iter()
                            .filter(|path| called_macro(path).is_some())
                            .cloned(),
                    );
                    run.push(defined);
                }
            }
        }
        run
    };
    let gains = |(id, module): (Id, &Module)| {
        let calls = module
            .facts
            .mentions
            .iter()
            .filter(|path| called_macro(path).is_some());
        let paths: HashSet<Path> = calls
            .flat_map(|call| run_by(id, call))
            .flat_map(|run| run.paths.clone())
            .collect();
        let (mut impls, mut generated) = (Vec::<Vec<Path>>::new(), Vec::<String>::new());
        for (call, arguments) in module
            .facts
            .item_calls
            .iter()
            .filter_map(|paths| paths.split_first())
        {
            let run = run_by(id, call);
            if run.iter().any(|run| run.defines_arguments) {
                let words = arguments
                    .iter()
                    .filter(|path| path.len() == 1)
                    .map(|path| path[0].clone());
                generated
                    .extend(words.filter(|word| !STD_NAMES.split(' ').any(|name| name == word)));
            }
            for header in run.iter().flat_map(|run| &run.impls) {
                // Any one of the arguments may be what a `$parameter` in the header stands for.
                if header.contains(&vec!["$".to_owned()]) && !arguments.is_empty() {
                    impls.extend(
                        arguments
                            .iter()
                            .map(|argument| [header.clone(), vec![argument.clone()]].concat()),
                    );
                } else {
                    impls.push(header.clone());
                }
            }
        }
        (paths, impls, generated)
    };
    let gains: Vec<_> = modules.iter().enumerate().map(gains).collect();
    for (module, (paths, impls, generated)) in modules.iter_mut().zip(gains) {
        module.facts.expanded = paths;
        module.facts.impls.extend(impls);
        module.facts.generated.extend(generated);
    }
}

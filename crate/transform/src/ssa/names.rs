//! Names the new versions for text output: the second version of `i` is `i.1`.

use phiscope_ir::{Function, Language, Op, Value};
use rustc_hash::{FxHashMap, FxHashSet};

pub fn name_versions(f: &mut Function) {
    // In LLVM IR a `Set` is a store, which is gone from the output.
    let needs_name = |value: Value| match f[value].op {
        Op::Set(_) => f.language != Language::Llvm,
        // A pi is a copy.
        op => matches!(op, Op::Phi(_) | Op::Copy),
    };
    let versions = f.versions.iter().filter_map(|(value, version)| Some((value, (*version)?)));
    let unnamed: Vec<_> = versions.filter(|&(value, _)| needs_name(value)).collect();
    if unnamed.is_empty() {
        return;
    }
    // LLVM's values and labels share one name space.
    let names =
        f.values.values().map(|value| value.name).chain(f.blocks.values().map(|block| block.name));
    let mut taken: FxHashSet<String> = names
        .map(|name| &f[name])
        .filter(|name| could_be_version(name))
        .map(String::from)
        .collect();
    // Variables can share a name, as inlined copies do: the second `i` gives `i_2.1`.
    let mut clashes = FxHashMap::<String, u32>::default();
    for (value, (variable, version)) in unnamed {
        let stem = &f[f[variable].name];
        let prefix = if stem.starts_with(|c: char| c.is_ascii_digit()) { "v" } else { "" };
        let mut name = format!("{prefix}{stem}.{version}");
        while !taken.insert(name.clone()) {
            let clashes = clashes.entry(format!("{stem}.{version}")).or_insert(1);
            *clashes += 1;
            name = format!("{prefix}{stem}_{clashes}.{version}");
        }
        f[value].name = f.add_text(&name);
    }
}

fn could_be_version(name: &str) -> bool {
    name.trim_end_matches(|c: char| c.is_ascii_digit()).ends_with('.')
}

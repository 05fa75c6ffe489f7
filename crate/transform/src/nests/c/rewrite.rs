//! Puts the loops of a schedule in place of those of a band.
//!
//! ```text
//! if (LIMITS) {             only where 64-bit values could make a bound overflow
//!   if (GUARDS)             only where it lets an old index be a counter
//!     for (COUNTERS) {
//!       j = t - i;          each old index that is not a counter
//!       BODY
//!     }
//! } else OLD NEST
//! ```

use phiscope_analysis::affine::System;
use phiscope_analysis::{Dominators, Evolutions};
use phiscope_ir::{Op, Span, StatementKind, Value};

use super::arithmetic::{Binding, INT, Term};
use super::heads::{MACROS, Scope};
use super::layout::Writer;
use super::names::{Namer, mentions};
use super::plan::{Index, Planner, is_repeatable};
use super::written::{Item, Source, WrittenLoop, stem};
use super::{Cause, Result, refuse};
use crate::nests::schedule::Counter;
use crate::nests::{Band, Schedule};

pub struct Rewritten {
    pub excerpt: String,
    pub file: String,
}

pub fn rewrite(
    source: Source,
    dominators: &Dominators,
    evolutions: &Evolutions,
    band: Band,
    schedule: &Schedule,
) -> Result<Rewritten> {
    let Some(outermost) = band.levels().get(schedule.kept) else {
        let root = source.written(band.nest.levels[band.first].id)?;
        let mut writer = Writer::new(source, &root);
        writer.quote(source.span(root.statement));
        return Ok(Rewritten { excerpt: writer.excerpt(), file: source.text.into() });
    };
    let root = &source.written(outermost.id)?;
    source.check_movable(root)?;
    let (chain, hoisted) = chain(source, root, band.depth - schedule.kept)?;
    let (taken, captures, saved) = Default::default();
    let mut namer = Namer { source, dominators, evolutions, root, taken, captures, saved };
    let first = band.first + schedule.kept;
    let mut indices = Vec::new();
    for (level, written) in (first..).zip(&chain) {
        indices.push(index(&namer, band, level, written)?);
    }
    let is_busy = !source.only_assigns(root.start, root.index);
    let outlives = check(source, &chain, &hoisted)?;

    let is_defined = |name: &str, body| {
        source.text[..source.f.span.start as usize].contains(&format!("#define {name}{body}"))
    };
    let macros = &MACROS.map(|(name, body)| {
        let is_only = source.text.matches(&format!("#define {name}(")).count() == 1
            && !source.text.contains("#undef");
        if is_defined(name, body) && is_only { name.into() } else { namer.fresh(&[name]) }
    });
    let scope = scope(&mut namer, band, schedule, macros);
    let counter = |it: &Counter| match it.copy {
        Some(old) => namer.fresh(&[&indices[old - schedule.kept].name.repeat(2)]),
        None => namer.fresh(&["t", "u", "v", "w", "c"]),
    };
    let counters = schedule.loops[schedule.kept..].iter().map(counter).collect();
    let planner = Planner { source, band, schedule, indices, counters, scope };
    let plan = planner.best()?;

    let mut writer = Writer::new(source, root);
    let is_used = |name: &str| {
        [&plan.limits, &plan.guards, &plan.heads, &plan.assignments]
            .into_iter()
            .flatten()
            .any(|it| mentions(it, name))
    };
    namer.saved.retain(|it| is_used(&it.0));
    let has_prelude = is_busy || !namer.saved.is_empty() || !hoisted.is_empty();
    // A new `if`, or one that loses the braces around it, would take the `else` of an outer one.
    let last = chain[chain.len() - 1];
    let body = source.children(Some(last.statement)).pop().unwrap_or_default();
    let may_take_else =
        !plan.guards.is_empty() || !last.has_braces && source.family(body).len() > 1;
    let is_in_if = source
        .f
        .statements
        .iter()
        .any(|it| it.kind == StatementKind::Other && it.span.holds(root.test));
    let is_single = !(may_take_else && is_in_if) && plan.limits.is_empty() && !outlives;
    let is_wrapped = has_prelude || !writer.is_in_block && !is_single;
    if is_wrapped {
        writer.open("");
    }
    namer.saved.iter().for_each(|it| writer.line(&it.1));
    if !plan.limits.is_empty() {
        let is_static = StatementKind::Declaration { is_static: true };
        if let Some(twice) = source.family(root.statement).iter().find(|it| it.kind == is_static) {
            return refuse(Cause::Declaration, twice.span);
        }
        writer.line("// Larger values could make the new bounds overflow.");
        writer.open(&format!("if ({})", plan.limits.join(" && ")));
    }
    if is_busy && (!plan.limits.is_empty() || outlives || root.head.is_none()) {
        return refuse(Cause::BusyHead, root.start);
    } else if is_busy {
        writer.quote(root.start);
    }
    hoisted.iter().for_each(|&declaration| writer.quote(declaration));
    let guard = (!plan.guards.is_empty()).then(|| format!("if ({})", plan.guards.join(" && ")));
    let heads = Vec::from_iter(guard.into_iter().chain(plan.heads.iter().cloned()));
    writer.nest(&heads, &plan.assignments, &[last.body], last.has_braces);
    if outlives {
        writer.line(&format!("// Leaves {} as the old nest did.", source.name(root.index)));
        writer.line(&(source.head(root, &|span| source.slice(span).into()) + " {}"));
    }
    if !plan.limits.is_empty() {
        writer.depth -= 1;
        writer.open("} else");
        writer.quote(source.span(root.statement));
        writer.close();
    }
    if is_wrapped {
        writer.close();
    }

    let excerpt = writer.excerpt();
    let used = macros
        .iter()
        .zip(MACROS)
        .filter(|(name, (_, body))| mentions(&excerpt, name) && !is_defined(name, body));
    let definitions = Vec::from_iter(used.map(|(name, (_, body))| format!("#define {name}{body}")));
    let captures = namer.captures.into_iter().filter(|it| mentions(&excerpt, &it.0));
    let file = writer.file(&definitions, &Vec::from_iter(captures.map(|it| (it.1, it.2))));
    Ok(Rewritten { excerpt, file })
}

/// So many loops from `root` inwards, and the declarations between them.
fn chain<'a>(
    source: Source,
    root: &'a WrittenLoop,
    depth: usize,
) -> Result<(Vec<&'a WrittenLoop>, Vec<Span>)> {
    let (mut chain, mut hoisted) = (vec![root], Vec::new());
    for level in 1..depth {
        let outer = chain[level - 1];
        for item in &outer.items {
            match *item {
                Item::Loop(ref inner) if chain.len() == level => chain.push(inner),
                Item::Statement(it) if source.is_idle(it) => {
                    hoisted.extend(
                        Some(source.span(it)).filter(|&it| source.declared(it).count() > 0),
                    );
                }
                Item::Statement(statement) | Item::Loop(WrittenLoop { statement, .. }) => {
                    let kind = source.f.statements[statement].kind;
                    let is_loop =
                        matches!(kind, StatementKind::Loop { .. } | StatementKind::DoLoop);
                    return refuse(
                        if is_loop { Cause::NoHead } else { Cause::InTheWay },
                        source.span(statement),
                    );
                }
            }
        }
        if chain.len() == level {
            return refuse(Cause::NoHead, outer.body);
        }
    }
    Ok((chain, hoisted))
}

/// The index of `level`, which only the loop's head may assign.
fn index<'a>(
    namer: &Namer<'a>,
    band: Band,
    level: usize,
    written: &'a WrittenLoop,
) -> Result<Index<'a>> {
    let (source, f, level) = (namer.source, namer.source.f, &band.nest.levels[level]);
    let variable = written.index;
    if level.id != written.id
        || level.index.and_then(|phi| f.versions[phi]).map(|it| it.0) != Some(variable)
    {
        return refuse(Cause::NoHead, written.test);
    }
    let all = source.instructions(source.span(written.statement));
    let sets = Vec::from_iter(all.filter(|&it| source.assigned(it) == Some(variable)));
    let in_test = |&set: &Value| {
        f[set].block.expand() == Some(source.loops[level.id].header)
            || written.test.holds(f[set].span) && written.test != written.step
    };
    let stray = sets.iter().find(|&&set| !written.head_holds(f[set].span));
    let tested = sets.iter().find(|&set| in_test(set));
    if let Some(&set) = stray.or(tested.filter(|_| !written.step.is_empty())) {
        return refuse(Cause::IndexChanged(variable), f[set].span);
    }
    let ty = sets.first().and_then(|&set| namer.integer(set));
    let (declared, start) = (f[variable].span, written.start);
    let is_lost = start.holds(declared)
        && source.declared(source.span(namer.root.statement)).any(|it| it == variable);
    let is_kept = written.id == namer.root.id && !source.only_assigns(start, variable);
    let declaration = match source.slice(Span { start: start.start, end: declared.start }) {
        _ if !is_lost || is_kept => String::new(),
        "" => format!("{} ", ty.unwrap_or(INT).name()),
        words => words.into(),
    };
    let offset = if tested.is_some() { level.step } else { 0 };
    Ok(Index { written, name: source.name(variable), ty, declaration, offset })
}

/// The heads must do nothing but count, and no name may come to mean something else. Says whether
/// the outermost index is read after the nest.
fn check(source: Source, chain: &[&WrittenLoop], hoisted: &[Span]) -> Result<bool> {
    let (f, root) = (source.f, chain[0]);
    let nest = source.span(root.statement);
    for (level, it) in chain.iter().enumerate() {
        let mut parts = it.parts().into_iter().skip(usize::from(level == 0));
        if let Some(part) = parts.find(|&part| !source.only_assigns(part, it.index)) {
            return refuse(Cause::BusyHead, part);
        }
    }
    let body = source.children(Some(chain[chain.len() - 1].statement)).pop().unwrap_or_default();
    if let Some(jump) = source.jumps(body).find(|jump| jump.kind == StatementKind::Break) {
        return refuse(Cause::Jump, jump.span);
    }
    let moved =
        chain.iter().map(|it| it.index).chain(hoisted.iter().flat_map(|&it| source.declared(it)));
    for variable in moved {
        let name = source.name(variable);
        let is_namesake = |other| other != variable && source.name(other) == name;
        let is_object = |&it: &Value| {
            matches!(f[it].op, Op::Global | Op::Slot { .. }) && stem(f.name_of(it)) == name
        };
        let names_one = |it| {
            source.mentioned(it).is_some_and(is_namesake) || f.operands(it).iter().any(is_object)
        };
        if source.instructions(nest).any(names_one)
            || source.declared(nest).any(is_namesake)
            || source.hides_a_name(nest, variable)
        {
            return refuse(Cause::Shadowed(variable), f[variable].span);
        }
    }
    let mut outlives = false;
    for (set, read) in source.escapes(nest) {
        match chain.iter().position(|it| source.assigned(set) == Some(it.index)) {
            Some(0) if is_repeatable(source, root, nest) => outlives = true,
            Some(_) => return refuse(Cause::Outlives(set), f[read].span),
            None => {}
        }
    }
    Ok(outlives)
}

/// The parameters, and the indices of the loops around those that change.
fn scope<'a>(
    namer: &mut Namer,
    band: Band,
    schedule: &Schedule,
    macros: &'a [String; 4],
) -> Scope<'a> {
    let mut names = vec![None; band.nest.levels.len()];
    let nest = namer.source.span(namer.root.statement);
    for level in band.nest.path(band.first + schedule.kept).into_iter().rev().skip(1) {
        let Ok(written) = namer.source.written(band.nest.levels[level].id) else { continue };
        let namer = Namer {
            root: &written,
            taken: Vec::new(),
            captures: Vec::new(),
            saved: Vec::new(),
            ..*namer
        };
        let Ok(Index { name, ty: Some(ty), offset, .. }) = index(&namer, band, level, &written)
        else {
            continue;
        };
        let is_hidden = |it| it != written.index && namer.source.name(it) == name;
        if offset == 0
            && !namer.source.may_be_hidden(written.index, nest)
            && !namer.source.declared(namer.source.span(written.statement)).any(is_hidden)
        {
            names[level] = Some(Term::new(name.into(), Binding::Tight, ty, ty.range()));
        }
    }
    names.extend(band.nest.parameters.iter().map(|parameter| namer.parameter(parameter)));
    let facts = System::new(schedule.loops[..schedule.kept].iter().flat_map(|it| it.rows.clone()));
    Scope { names, facts, macros }
}

// A Rust program for `phiscope ssa` to rewrite. rustc keeps its variables in byte arrays, which
// `mem2reg` leaves alone, and the panic unwinds through landing pads.
use std::collections::BTreeMap;
use std::panic;

fn collatz(mut n: u64) -> u32 {
    let mut steps = 0;
    while n != 1 {
        n = if n % 2 == 0 { n / 2 } else { 3 * n + 1 };
        steps += 1;
    }
    steps
}

struct Loud(usize);

impl Drop for Loud {
    fn drop(&mut self) {
        println!("dropped at {}", self.0);
    }
}

fn main() {
    let mut counts = BTreeMap::new();
    for n in 1..2000 {
        *counts.entry(format!("{:x}", collatz(n))).or_insert(0u32) += 1;
    }
    let mut ranked: Vec<_> = counts.into_iter().map(|(word, count)| (count, word)).collect();
    ranked.sort();
    panic::set_hook(Box::new(|_| {}));
    let outcome = panic::catch_unwind(|| {
        let mut last = Loud(0);
        loop {
            println!("{:?}", ranked[last.0]);
            last.0 += 7;
        }
    });
    println!("{}", outcome.is_err());
}

//! The long search, which libFuzzer guides by coverage. `npm run fuzz` builds and starts it.
//!
//! `FUZZ_TARGET` names the target, and `FUZZ_FOLDER` holds its `corpus` and its `faults`. A fault
//! does not end the search: the shortest text of each kind is kept.

#![no_main]

use std::path::PathBuf;
use std::sync::{LazyLock, Mutex};
use std::time::Duration;
use std::{env, fs, panic, str};

use cpu_time::ThreadTime;
use fastrand::Rng;
use libfuzzer_sys::{Corpus, fuzz_crossover, fuzz_mutator, fuzz_target, fuzzer_mutate};
use peak_alloc::PeakAlloc;
use phiscope_fuzz::mutation::mutate;
use phiscope_fuzz::rng_for;
use phiscope_fuzz::samples::Target;

/// A text of a few kilobytes that takes more than these is a fault.
const MOST_TIME: Duration = Duration::from_secs(3);
const MOST_BYTES: usize = 200 << 20;
/// A text that takes longer is not worth mutating.
const USEFUL_TIME: Duration = Duration::from_millis(150);

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

static FOLDER: LazyLock<PathBuf> = LazyLock::new(|| env::var("FUZZ_FOLDER").unwrap().into());
static TARGET: LazyLock<Target> =
    LazyLock::new(|| Target::named(&env::var("FUZZ_TARGET").unwrap()));
static LAST_PANIC: Mutex<String> = Mutex::new(String::new());

fn start() {
    for folder in ["corpus", "faults"] {
        fs::create_dir_all(FOLDER.join(folder)).unwrap();
    }
    for (index, seed) in TARGET.seeds().iter().enumerate() {
        fs::write(FOLDER.join(format!("corpus/seed-{index}")), seed).unwrap();
    }
    panic::set_hook(Box::new(|panic| {
        let (place, message) = (panic.location().unwrap(), panic.payload_as_str().unwrap_or(""));
        let file = place.file().rsplit('/').next().unwrap();
        *LAST_PANIC.lock().unwrap() = format!("{file}:{} {message}", place.line());
    }));
}

/// The place of a fault and the start of its message tell its kind.
fn keep(text: &str, fault: &str) {
    let (place, message) = fault.split_once(' ').unwrap_or((fault, ""));
    let message = message.rsplit("` failed: ").next().unwrap();
    let words = message.split([':', '\n', '`', '\'']).next().unwrap().split(' ');
    let words = words.filter(|word| word.chars().all(|c| c.is_ascii_alphabetic())).take(8);
    let name = Vec::from_iter(place.split([':', '.']).chain(words)).join("-");
    let path = FOLDER.join("faults").join(name);
    let known = fs::metadata(&path).map(|file| file.len() as usize).ok();
    if known.is_none() {
        eprintln!("Found {}", path.display());
    }
    if known.is_none_or(|length| text.len() < length) {
        fs::write(&path, text).unwrap();
        fs::write(path.with_extension("why"), fault).unwrap();
    }
}

fuzz_target!(init: start(), |bytes: &[u8]| -> Corpus {
    let Ok(text) = str::from_utf8(bytes) else { return Corpus::Reject };
    HEAP.reset_peak_usage();
    let clock = ThreadTime::now();
    if panic::catch_unwind(|| TARGET.exercise(text, &mut rng_for(text))).is_err() {
        keep(text, &LAST_PANIC.lock().unwrap());
        return Corpus::Reject;
    }
    let (time, bytes) = (clock.elapsed(), HEAP.peak_usage());
    if time > MOST_TIME {
        keep(text, &format!("slow-{}s : {time:?}", time.as_secs()));
    } else if bytes > MOST_BYTES {
        keep(text, &format!("large : {bytes} bytes"));
    }
    if time > USEFUL_TIME { Corpus::Reject } else { Corpus::Keep }
});

fn mutant(text: &[u8], donor: &[u8], rng: &mut Rng) -> String {
    mutate(&String::from_utf8_lossy(text), &String::from_utf8_lossy(donor), rng)
}

fn deliver(text: &str, buffer: &mut [u8]) -> usize {
    let length = text.floor_char_boundary(buffer.len());
    buffer[..length].copy_from_slice(&text.as_bytes()[..length]);
    length
}

fuzz_mutator!(|buffer: &mut [u8], length: usize, most: usize, seed: u32| {
    let rng = &mut Rng::with_seed(seed.into());
    if rng.u8(..4) == 0 {
        return fuzzer_mutate(buffer, length, most);
    }
    deliver(&mutant(&buffer[..length], &buffer[..length], rng), &mut buffer[..most])
});

fuzz_crossover!(|text: &[u8], donor: &[u8], buffer: &mut [u8], seed: u32| {
    deliver(&mutant(text, donor, &mut Rng::with_seed(seed.into())), buffer)
});

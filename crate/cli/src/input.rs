//! From the file that the user names to a checked module.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};
use std::path::PathBuf;

use clap::{Args, ValueEnum};
use phiscope_ir::{Diagnostic, Function, Language, Span};
use phiscope_parse::{MOST_MEGABYTES, Parsed};
use rayon::prelude::*;

use crate::Failure;

#[derive(Args)]
pub struct Input {
    /// A .ll, .c, .bril or .tac file, or - for standard input
    file: PathBuf,
    /// The file's language, whatever its extension
    #[arg(long)]
    language: Option<LanguageName>,
}

#[derive(Clone, Copy, ValueEnum)]
enum LanguageName {
    #[value(alias = "ll")]
    Llvm,
    C,
    Bril,
    Tac,
}

pub struct Source {
    /// What messages call the file.
    pub name: String,
    pub text: String,
    pub language: Language,
    /// Whether bytes that are not UTF-8 have become U+FFFD.
    pub is_lossy: bool,
}

impl Input {
    pub fn read(&self) -> Result<Source, Failure> {
        let name = if self.is_stdin() { "<stdin>".into() } else { self.file.display().to_string() };
        let refuse = |reason: &str| Failure::Refused(format!("cannot read {name}: {reason}"));
        let bytes = self.bytes().map_err(|error| refuse(&error.to_string()))?;
        if bytes.starts_with(b"BC\xC0\xDE") || bytes.starts_with(b"\xDE\xC0\x17\x0B") {
            return Err(refuse("it is LLVM bitcode, which `llvm-dis` turns into text"));
        }
        let (text, is_lossy) = decode(bytes);
        if text.contains('\0') {
            return Err(refuse("it has NUL bytes, so it is not text in UTF-8"));
        }
        Ok(Source { language: self.language(&text), name, text, is_lossy })
    }

    fn is_stdin(&self) -> bool {
        self.file.as_os_str() == "-"
    }

    fn bytes(&self) -> io::Result<Vec<u8>> {
        let most = (MOST_MEGABYTES as u64) << 20;
        let (reader, size): (Box<dyn Read>, u64) = if self.is_stdin() {
            (Box::new(io::stdin()), 0)
        } else {
            let file = File::open(&self.file)?;
            let size = file.metadata()?.len();
            (Box::new(file), size)
        };
        let mut bytes = Vec::new();
        if size <= most {
            bytes.reserve(size as usize);
            reader.take(most + 1).read_to_end(&mut bytes)?;
        }
        if size.max(bytes.len() as u64) > most {
            return Err(io::Error::other(format!("it is over the limit of {MOST_MEGABYTES} MB")));
        }
        Ok(bytes)
    }

    fn language(&self, text: &str) -> Language {
        let extension = self.file.extension().and_then(|extension| extension.to_str());
        match self.language.or_else(|| LanguageName::from_str(extension?, true).ok()) {
            None => phiscope_parse::recognize(text),
            Some(LanguageName::Llvm) => Language::Llvm,
            Some(LanguageName::C) => Language::C,
            Some(LanguageName::Bril) => Language::Bril,
            Some(LanguageName::Tac) => Language::Tac,
        }
    }
}

/// The text, and whether it had faulty bytes. Plain UTF-8 is not copied, as it may be large.
fn decode(bytes: Vec<u8>) -> (String, bool) {
    match encoding_rs::UTF_8.decode(&bytes) {
        (Cow::Borrowed(text), ..) if text.len() == bytes.len() => {
            (String::from_utf8(bytes).expect("it has been checked"), false)
        }
        (text, _, is_lossy) => (text.into_owned(), is_lossy),
    }
}

impl Source {
    /// Parses the text, and holds each function to the rules of SSA form.
    pub fn parse(&self) -> Parsed {
        let mut parsed = phiscope_parse::parse(&self.text, self.language);
        let checks = parsed.module.functions.par_iter_mut().flat_map_iter(phiscope_view::check);
        parsed.diagnostics.par_extend(checks);
        parsed.diagnostics.sort_by_key(|diagnostic| diagnostic.span.start);
        parsed
    }

    /// Shows any fault, and fails. The output will repeat the source, where a replaced byte could
    /// change a string.
    pub fn parse_for_rewriting(&self) -> Result<Parsed, Failure> {
        let mut parsed = self.parse();
        if self.is_lossy {
            let at = self.text.find(char::REPLACEMENT_CHARACTER).unwrap_or_default();
            let message = "expected UTF-8, as this text could not be written back unchanged".into();
            parsed.diagnostics.insert(0, Diagnostic { span: Span::from(at..at), message });
        }
        crate::diagnostics::show(self, &parsed.diagnostics).map(|()| parsed)
    }

    /// The index of the first function called `name`.
    pub fn find(&self, functions: &[Function], name: &str) -> Result<usize, Failure> {
        phiscope_view::report::find_function(functions, name, &self.name).map_err(Failure::Refused)
    }
}

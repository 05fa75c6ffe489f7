//! Predict mode, used as a student would.

mod graphs;
mod numbers;
#[path = "../../../transform/tests/programs/mod.rs"]
mod programs;
mod replies;

use phiscope_view::Workspace;
use phiscope_view::page::{Page, Quiz, ReplyKind, Request};
use phiscope_view::prose::to_text;

struct Student {
    workspace: Workspace,
    request: Request,
}

impl Student {
    fn new(source: &str, questions: &str) -> Student {
        let workspace = Workspace::open(source.into(), None);
        let mut student = Student { workspace, request: Request::default() };
        student.choose("mode", "predict");
        student.choose("questions", questions);
        student
    }

    fn choose(&mut self, control: &str, value: &str) {
        self.request.choices.insert(control.into(), value.into());
    }

    fn page(&mut self) -> Page {
        self.workspace.show(&self.request)
    }

    fn quiz(&mut self) -> Quiz {
        self.page().panel.quiz.expect("there is a question")
    }

    /// The key of each question, by turning from one to the next.
    fn keys(&mut self) -> Vec<String> {
        let mut keys = Vec::from_iter(self.page().panel.quiz.map(|quiz| quiz.key));
        while let Some(next) = self.page().panel.quiz.and_then(|quiz| quiz.next) {
            assert!(!keys.contains(&next), "two questions are {next}");
            self.choose("question", &next);
            keys.push(next);
        }
        keys
    }

    fn turn(&mut self, key: &str, stage: &str, answer: &str) -> Page {
        self.choose("question", key);
        self.choose(&format!("stage:{key}"), stage);
        self.choose(&format!("answer:{key}"), answer);
        self.page()
    }

    fn solution(&mut self, key: &str) -> String {
        to_text(&self.turn(key, "solution", "").panel.quiz.unwrap().reply.unwrap().answer)
    }

    fn check(&mut self, key: &str, answer: &str) -> (ReplyKind, String) {
        let reply = self.turn(key, "check", answer).panel.quiz.unwrap().reply.unwrap();
        (reply.kind, to_text(&reply.text).replace('\u{a0}', " "))
    }
}

#[test]
fn each_solution_to_each_example_is_accepted() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../public/examples");
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let mut kinds = std::collections::BTreeSet::new();
    for path in paths.filter(|path| !path.ends_with("index.json")) {
        let source = std::fs::read_to_string(&path).unwrap();
        for kind in [
            "idom", "frontier", "phis", "version", "uses", "loop", "chain", "trips", "range",
            "distance", "parallel", "legal",
        ] {
            let mut student = Student::new(&source, kind);
            for key in student.keys() {
                let solution = student.solution(&key);
                let (verdict, why) = student.check(&key, &solution);
                assert_eq!(verdict, ReplyKind::Right, "{path:?} {key} {solution}: {why}");
                kinds.insert(kind);
            }
        }
    }
    assert_eq!(kinds.len(), 12);
}

#[test]
fn an_answer_may_name_what_an_earlier_loop_left() {
    let first = "int g(int); void f(int n) { do n = g(n) + 1; while (g(n));";
    for (second, key, right, wrong) in [
        ("do n += 3; while (g(n));", "chain/n3", "{n2,+,3}", "{n2+1,+,3}"),
        ("for (int i = 0; i < n; i++);", "trips/L2", "max(n2, 0)", "max(n2, 0) + 1"),
    ] {
        let mut student = Student::new(&format!("{first} {second} }}"), key);
        let key = student.quiz().key;
        assert_eq!(student.check(&key, right).0, ReplyKind::Right, "{key}");
        assert_eq!(student.check(&key, wrong).0, ReplyKind::Wrong, "{key}");
    }
}

#[test]
fn a_run_that_leaves_into_undefined_behaviour_refutes_no_count() {
    let source = "define void @f(i32 %n, i32 %bad) {
        entry: br label %head
        head: %i = phi i32 [ 0, %entry ], [ %next, %latch ]
          %hit = icmp eq i32 %i, %bad
          br i1 %hit, label %never, label %latch
        never: unreachable
        latch: %next = add nsw i32 %i, 1
          %more = icmp slt i32 %next, %n
          br i1 %more, label %head, label %done
        done: ret void
        }";
    let mut student = Student::new(&source.replace(": ", ":\n"), "trips");
    let key = student.quiz().key;
    let solution = student.solution(&key);
    assert_eq!(student.check(&key, &solution).0, ReplyKind::Right);
    assert_eq!(student.check(&key, &format!("{solution} + 1")).0, ReplyKind::Wrong);
}

#[test]
fn a_run_that_will_divide_by_zero_refutes_no_chain() {
    let source = "void f(int n, int x) { for (int i = 0; i < n; i++) i += 2 % x; }";
    let mut student = Student::new(source, "chain");
    let key = student.quiz().key;
    let solution = student.solution(&key);
    assert!(solution.contains("rem"), "{solution}");
    assert_eq!(student.check(&key, &solution).0, ReplyKind::Right);
    assert_eq!(student.check(&key, "{0,+,3}").0, ReplyKind::Wrong);
}

#[test]
fn a_count_too_long_to_run_is_accepted() {
    let source = "@main(n: int) { one: int = const 1; i: int = const 2;
        .head: more: bool = lt i n; br more .body .done;
        .body: print unset; unset: int = id i; i: int = sub i one; jmp .head; .done: }";
    let mut student = Student::new(source, "trips");
    let key = student.quiz().key;
    let solution = student.solution(&key);
    let (verdict, why) = student.check(&key, &solution);
    assert_eq!(verdict, ReplyKind::Right, "{solution}: {why}");
    assert_ne!(student.check(&key, "9223372036854775812").0, ReplyKind::Right);
}

//! `phiscope transform`

use super::*;

#[test]
fn transform_prints_only_what_is_legal_or_promised() {
    let copy = b"int one(void) { return 1; }
void f(int A[9][9], int B[9][9]) {
  for (int i = 0; i < 9; i++) for (int j = 0; j < 8; j++) A[i][j] = B[i][j];
}";
    let with = |options: &str| run(&format!("transform - --language c {options}"), copy);
    let refused = with("--matrix 0,1;1,0");
    assert_eq!((refused.status, &*refused.output), (1, ""));
    assert!(refused.messages.contains("legal only if A and B do not overlap"));
    let promised = with("--matrix 0,1;1,0 --assume-no-overlap");
    assert!(promised.output.contains("j < 8; j++)\n    for (int i"), "{}", promised.output);
    assert!(with("--matrix -1 --loop L2 --assume-no-overlap").output.contains("j = 7; j >= 0"));
    assert_eq!(with("--perfect").output.as_bytes(), copy);

    let faults =
        ["--matrix 2,0;0,1", "--matrix 1", "--perfect --function one", "--perfect --loop L3"];
    assert_eq!(faults.map(|options| with(options).status), [1; 4]);
    let wrong_calls = ["", "--matrix 1,x", "--matrix 1,0", "--matrix 1 --perfect"];
    assert_eq!(wrong_calls.map(|options| with(options).status), [2; 4]);
    assert_eq!(run("transform ssa/loop.ll --perfect", b"").status, 1);
}

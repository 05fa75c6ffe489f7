; Only the extension tells that this is LLVM IR.

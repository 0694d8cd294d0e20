#include "analyzer/report/bundle.h"

// C++20 has no #embed, so the assembler's .incbin directive embeds the bundles.
asm(".pushsection .rodata\n"
    ".globl kPageScript, kPageStyle\n"
    ".hidden kPageScript, kPageStyle\n"
    "kPageScript: .incbin \"" WARPLINT_BUNDLE
    "/main.js\"\n.byte 0\n"
    "kPageStyle: .incbin \"" WARPLINT_BUNDLE
    "/main.css\"\n.byte 0\n"
    ".popsection");

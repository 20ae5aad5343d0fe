//! Every place where the engine is made to call Preheat. `c/hooks.h` says what each hook does.

/// Text to find, how often it must occur, and what replaces it. `$0` stands for the text found.
const HOOKS: &[(&str, usize, &str)] = &[
    // State that the hooks need.
    ("JSRuntimeFinalizerState *finalizers;", 1, "$0 PhRuntime ph;"),
    (
        "uint8_t backtrace_barrier : 1; /* stop",
        1,
        "uint8_t ph_in_place : 1, ph_ignores_this : 1; $0",
    ),
    ("JSContext *realm; /* function realm */", 1, "$0 JSObject *ph_owner;"),
    ("/* XXX: 5 bits available */", 1, "uint32_t ph_record;"),
    ("/* 7 bits available */", 1, "uint8_t ph_is_unread : 1;"),
    (
        "JSValue meta_obj; /* for import.meta */",
        1,
        "$0 JSObject *ph_owner; uint32_t ph_record; uint64_t ph_walk; struct PhLink *ph_links;",
    ),
    ("struct list_head loaded_modules;", 1, "$0 JSContext *ph_heir;"),
    (
        "#define JS_ARENA_LARGE_BLOCKS_ONLY 0",
        1,
        "#define JS_ARENA_LARGE_BLOCKS_ONLY ph_avoids_pools",
    ),
    // atoms.c
    ("if (JS_InitAtoms(rt))", 1, "if (ph_init_atoms(rt))"),
    ("/* free the atoms */", 1, "ph_unpin_atoms(rt);"),
    (
        "JSAtom atom = __JS_FindAtom(ctx->rt, str,",
        1,
        "JSAtom atom = ph_find_ascii_atom(ctx->rt, str,",
    ),
    // functions.c
    ("*sp++ = js_closure(ctx,", 2, "*sp++ = ph_closure(b, ctx,"),
    ("if (js_op_define_class(ctx,", 1, "if (ph_define_class(b, ctx,"),
    ("free_function_bytecode(rt, (JSFunctionBytecode *)gp)", 1, "ph_free_function(rt, (void *)gp)"),
    // compile.c
    ("js_strndup(ctx, (const char *)", 3, "ph_function_source(s, (const char *)"),
    ("m->func_obj = fun_obj;", 1, "$0 m->resolved = (flags & PH_EVAL_LEAVE_REQUESTS) != 0;"),
    ("unlikely(sp < rt->stack_limit)", 1, "$0 && (rt->ph.has_overflowed = true)"),
    ("/* add the line number info */", 1, "return ph_invalid_regexp(s);"),
    (
        "JS_ThrowSyntaxErrorAtom(ctx, \"undefined private field '%s'\",",
        1,
        "ph_undefined_private_field(s,",
    ),
    (
        "js_parse_error(s, \"unexpected token in expression:",
        1,
        "s->token.val == TOK_EOF ? js_parse_error(s, \"Unexpected end of input\") : $0",
    ),
    // A correction: the engine marks a namespace with the name "*", which an export may have too.
    ("JS_ATOM__star_", 10, "PH_ATOM_NAMESPACE"),
    // owners.c
    (
        "/* the template objects can be part of a cycle */",
        1,
        "ph_mark_function(rt, (void *)gp, mark_func);",
    ),
    // links.c
    ("b->has_prototype = fd->has_prototype;", 1, "$0 b->ph_ignores_this = fd->this_var_idx < 0;"),
    (
        "CASE(OP_invalid):",
        1,
        "$0 { int pushed = ph_follow_link(ctx, b, sf, &pc, sp); \
            if (pushed < 0) goto exception; \
            sp += pushed; } BREAK;",
    ),
    // scopes.c
    ("JS_EnqueueJob(fre->ctx,", 1, "ph_enqueue_outside_scopes(fre->ctx,"),
    (
        "e->ctx = ctx;\n    e->job_func",
        1,
        "e->ctx = ctx->ph_heir ? ctx->ph_heir : ctx;\n    e->job_func",
    ),
    // reentry.c
    (
        "JS_NewCFunctionData(ctx, js_async_module_execution_fulfilled, 0, 0, 1, vc(&m_obj))",
        1,
        "ph_module_reaction(ctx, m_obj, false)",
    ),
    (
        "JS_NewCFunctionData(ctx, js_async_module_execution_rejected, 1, 0, 1, vc(&m_obj))",
        1,
        "ph_module_reaction(ctx, m_obj, true)",
    ),
    // halt.c
    ("if (list_empty(&rt->job_list)) {", 1, "if (list_empty(&rt->job_list) || rt->ph.is_halted) {"),
    (
        "js_free(ctx, e);\n    *pctx = ctx;",
        1,
        "$0 if (ret < 0 && !rt->ph.is_halted) rt->ph.culprit = ctx;",
    ),
    // loader.c
    ("*sp++ = js_import_meta(ctx);", 1, "*sp++ = ph_import_meta(ctx, b);"),
    ("JS_EnqueueJob(ctx, js_dynamic_import_job,", 1, "ph_enqueue_import(ctx,"),
    (
        "JS_EvalInternal(ctx, this_obj, str, len, \"<input>\",",
        1,
        "ph_eval(ctx, this_obj, str, len,",
    ),
    // A correction: a module that waited only for its imports stays marked as running once it has
    // run, so a later `import()` of anything that imports it would wait for ever.
    ("js_set_module_evaluated(ctx, m);", 1, "m->async_evaluation = false; $0"),
    // reads.c: the engine does not initialise the bit that we add.
    ("cv = &s->closure_var[s->closure_var_count++];", 6, "$0 cv->ph_is_unread = false;"),
    // pacing.c
    ("force_gc = ((rt->malloc_state.malloc_size + size) >", 1, "ph_follow_shrinking_heap(rt); $0"),
    ("(rt->malloc_state.malloc_size >> 1);", 1, "ph_headroom_after_collection(rt);"),
];

/// Panics if the engine is not the version that the hooks were written for.
pub fn apply(source: String) -> String {
    HOOKS.iter().fold(source, |source, &(text, count, replacement)| {
        assert_eq!(source.matches(text).count(), count, "occurrences of `{text}` in quickjs.c");
        source.replace(text, &replacement.replace("$0", text))
    })
}

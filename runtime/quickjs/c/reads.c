// Finds the variables of a module that none of its code refers to. An import among them is never
// bound. The answer is a bit in the root function's variable table, so it travels with the code.

// The variable that an instruction refers to, or -1.
static int ph_variable_of(const uint8_t *instruction) {
    if (*instruction == OP_make_var_ref_ref)
        return get_u16(instruction + 1 + sizeof(JSAtom));
    switch (short_opcode_info(*instruction).fmt) {
    case OP_FMT_var_ref:
        return get_u16(instruction + 1);
    case OP_FMT_none_var_ref:
        return (*instruction - OP_get_var_ref0) % 4;
    default:
        return -1;
    }
}

// Whether it is one that the enclosing function has captured itself.
static bool ph_is_inherited(const JSClosureVar *captured) {
    return captured->closure_type != JS_CLOSURE_LOCAL && captured->closure_type != JS_CLOSURE_ARG;
}

static void ph_find_unread(JSFunctionBytecode *root) {
    const uint8_t *start = root->byte_code_buf, *end = start + root->byte_code_len;
    // A direct `eval` captures them all. In an inner function, the compiler has seen to that.
    bool has_eval = false;
    for (const uint8_t *pc = start; pc < end; pc += ph_size_of(*pc))
        has_eval |= *pc == OP_eval || *pc == OP_apply_eval;
    for (int i = 0; i < root->closure_var_count; i++)
        root->closure_var[i].ph_is_unread = !has_eval;
    for (const uint8_t *pc = start; pc < end; pc += ph_size_of(*pc)) {
        int variable = ph_variable_of(pc);
        if (variable >= 0)
            root->closure_var[variable].ph_is_unread = false;
    }
    for (int i = 0; i < root->cpool_count; i++) {
        if (JS_VALUE_GET_TAG(root->cpool[i]) != JS_TAG_FUNCTION_BYTECODE)
            continue;
        const JSFunctionBytecode *inner = JS_VALUE_GET_PTR(root->cpool[i]);
        for (int j = 0; j < inner->closure_var_count; j++) {
            const JSClosureVar *captured = &inner->closure_var[j];
            if (ph_is_inherited(captured))
                root->closure_var[captured->var_idx].ph_is_unread = false;
        }
    }
}

bool ph_reads(const JSModuleDef *m, uint32_t variable) {
    if (m->init_func)
        return true;
    const JSFunctionBytecode *root =
        m->func_created ? JS_GetFunctionBytecode(m->func_obj) : JS_VALUE_GET_PTR(m->func_obj);
    return variable >= root->closure_var_count || !root->closure_var[variable].ph_is_unread;
}

// Finds how a module's code uses the variables that hold namespaces.

// One use of a variable, with the properties that are read through it at once, as in `ns.a.b`.
typedef struct PhAccess {
    uint32_t import; // which of the caller's variables
    uint32_t site;   // the offset of the instruction that reads it
    uint32_t depth;  // how many of `names` there are
    JSAtom names[PH_MAX_LINK_DEPTH];
} PhAccess;

// An argument list longer than this many instructions is not followed.
#define PH_MAX_CALL_STEPS 2048

// Whether the receiver and the value that lie on the stack at `pc` go into a plain call. They may
// also be the halves of `ns.x += 1`. All paths lead to the same use, so this follows one.
static bool ph_is_called(const uint8_t *pc, const uint8_t *end) {
    int above = 0;
    for (int step = 0; step < PH_MAX_CALL_STEPS && pc < end; step++) {
        const JSOpCode *info = &short_opcode_info(*pc);
        int popped = info->n_pop;
        if (info->fmt == OP_FMT_npop || info->fmt == OP_FMT_npop_u16)
            popped += get_u16(pc + 1);
        else if (info->fmt == OP_FMT_npopx)
            popped += *pc - OP_call0;
        if (popped > above)
            return (*pc == OP_call_method || *pc == OP_tail_call_method) && popped == above + 2;
        above += info->n_push - popped;

        switch (*pc) {
        case OP_goto:
            pc += 1 + get_i32(pc + 1);
            break;
        case OP_goto16:
            pc += 1 + get_i16(pc + 1);
            break;
        case OP_goto8:
            pc += 1 + get_i8(pc + 1);
            break;
        // These leave the path, or change the stack by more than their table row says.
        case OP_catch:
        case OP_gosub:
        case OP_nip_catch:
        case OP_ret:
        case OP_return:
        case OP_return_async:
        case OP_return_undef:
        case OP_tail_call:
        case OP_tail_call_method:
        case OP_throw:
        case OP_throw_error:
            return false;
        default:
            pc += info->size;
        }
    }
    return false;
}

static void ph_read_names(const uint8_t *pc, const uint8_t *end, PhAccess *access) {
    for (; access->depth < PH_MAX_LINK_DEPTH; pc += PH_GET_FIELD_SIZE) {
        bool is_call = *pc == OP_get_field2 && ph_is_called(pc + PH_GET_FIELD_SIZE, end);
        if (*pc == OP_get_field || is_call)
            access->names[access->depth++] = get_u32(pc + 1);
        if (*pc != OP_get_field)
            return;
    }
}

// Appends the accesses of the function at `offset` and of those inside it. `imports` says, for each
// variable that the function captures, which of the caller's it is, or -1. Returns -1, with no
// exception, if memory runs out.
static int ph_find_accesses_in(const uint8_t *code, uint32_t offset, const int32_t *imports,
                               PhAppend *append, void *out) {
    PhParts parts = ph_parts_of(code, offset);
    const uint8_t *end = parts.bytecode + parts.function->bytecode_length;
    for (const uint8_t *pc = parts.bytecode; pc < end; pc += ph_size_of(*pc)) {
        int variable = ph_variable_of(pc);
        if (variable >= 0 && imports[variable] >= 0) {
            PhAccess access = {.import = imports[variable], .site = pc - code};
            if (*pc == OP_get_var_ref_check)
                ph_read_names(pc + PH_LINK_SIZE, end, &access);
            append(out, &access, sizeof access);
        } else if (*pc == OP_eval || *pc == OP_apply_eval) {
            // The text may do anything with any variable.
            for (int i = 0; i < parts.function->closure_var_count; i++) {
                if (imports[i] >= 0)
                    append(out, &(PhAccess){.import = imports[i]}, sizeof(PhAccess));
            }
        }
    }

    for (uint32_t i = 0; i < parts.function->constant_count; i++) {
        if (parts.constants[i].tag != JS_TAG_FUNCTION_BYTECODE)
            continue;
        PhParts inner = ph_parts_of(code, parts.constants[i].value);
        int32_t *inherited = malloc((inner.function->closure_var_count + 1) * sizeof *inherited);
        if (!inherited)
            return -1;
        bool has_any = false;
        for (int j = 0; j < inner.function->closure_var_count; j++) {
            const JSClosureVar *captured = &inner.captured[j];
            inherited[j] = ph_is_inherited(captured) ? imports[captured->var_idx] : -1;
            has_any |= inherited[j] >= 0;
        }
        int status =
            has_any ? ph_find_accesses_in(code, parts.constants[i].value, inherited, append, out)
                    : 0;
        free(inherited);
        if (status)
            return -1;
    }
    return 0;
}

// Appends a PhAccess for each use of one of `variables`. Fails as above.
int ph_find_accesses(const uint8_t *code, uint32_t root, const uint32_t *variables, uint32_t count,
                     PhAppend *append, void *out) {
    uint32_t variable_count = ph_parts_of(code, root).function->closure_var_count;
    int32_t *imports = malloc((variable_count + 1) * sizeof *imports);
    if (!imports)
        return -1;
    for (uint32_t i = 0; i < variable_count; i++)
        imports[i] = -1;
    for (uint32_t i = 0; i < count; i++) {
        if (variables[i] < variable_count)
            imports[variables[i]] = i;
    }
    int status = ph_find_accesses_in(code, root, imports, append, out);
    free(imports);
    return status;
}

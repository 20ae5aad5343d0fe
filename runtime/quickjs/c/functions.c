// Functions that run in place. Only a header and a constant pool go on the heap, and only when the
// function's first closure is made.

// In a constant pool: a function that has not been decoded. The value is its index in the pool.
// The engine takes any tag that is not negative for a value without a reference count.
#define PH_TAG_UNDECODED (JS_TAG_FLOAT64 + 1)
_Static_assert(sizeof(JSValue) == 16, "with NaN boxing, the engine has no tag to spare");

typedef struct PhHeader {
    JSFunctionBytecode b;
    PhUnit unit;
    const PhConstant *constants;
    JSValue pool[];
} PhHeader;

static JSValue ph_decode_constant(JSContext *ctx, const PhUnit *unit, PhConstant constant);

static JSValue ph_decode_template(JSContext *ctx, const PhUnit *unit, const uint8_t *data) {
    const PhConstant *parts = (const PhConstant *)(data + sizeof(uint32_t));
    JSValue cooked = JS_NewArray(ctx);
    JSValue raw = JS_NewArray(ctx);
    bool ok = !JS_IsException(cooked) && !JS_IsException(raw) &&
              JS_DefinePropertyValue(ctx, cooked, JS_ATOM_raw, js_dup(raw), JS_PROP_THROW) >= 0;
    for (uint32_t i = 0; ok && i < 2 * get_u32(data); i++) {
        JSValue part = ph_decode_constant(ctx, unit, parts[i]);
        ok = !JS_IsException(part) &&
             JS_DefinePropertyValueUint32(ctx, i % 2 ? raw : cooked, i / 2, part,
                                          JS_PROP_ENUMERABLE | JS_PROP_THROW) >= 0;
    }
    if (ok) {
        seal_template_obj(ctx, raw);
        seal_template_obj(ctx, cooked);
    } else {
        JS_FreeValue(ctx, cooked);
    }
    JS_FreeValue(ctx, raw);
    return ok ? cooked : JS_EXCEPTION;
}

static JSValue ph_decode_constant(JSContext *ctx, const PhUnit *unit, PhConstant constant) {
    switch (constant.tag) {
    case JS_TAG_OBJECT:
        return ph_decode_template(ctx, unit, unit->code + constant.value);
    case JS_TAG_FLOAT64: {
        double number;
        memcpy(&number, unit->code + constant.value, sizeof number);
        return js_float64(number);
    }
    case JS_TAG_STRING: {
        const uint32_t *data = (const uint32_t *)(unit->code + constant.value);
        return data[0] % 2 ? js_new_string16_len(ctx, (const uint16_t *)&data[1], data[0] / 2)
                           : js_new_string8_len(ctx, (const char *)&data[1], data[0] / 2);
    }
    case JS_TAG_BIG_INT: {
        const uint32_t *data = (const uint32_t *)(unit->code + constant.value);
        JSBigInt *number = js_bigint_new(ctx, data[0]);
        if (!number)
            return JS_EXCEPTION;
        memcpy(number->tab, &data[1], data[0] * sizeof *number->tab);
        return JS_MKPTR(JS_TAG_BIG_INT, number);
    }
    case JS_TAG_SHORT_BIG_INT:
        return __JS_NewShortBigInt(ctx, (int32_t)constant.value);
    default:
        return JS_MKVAL(constant.tag, (int32_t)constant.value);
    }
}

// Returns the bytecode of the function at `offset`, whose inner functions stay undecoded.
JSValue ph_decode_function(JSContext *ctx, const PhUnit *unit, uint32_t offset, JSAtom file) {
    PhParts parts = ph_parts_of(unit->code, offset);
    const PhFunction *function = parts.function;
    PhHeader *header = js_mallocz(ctx, sizeof *header + function->constant_count * sizeof(JSValue));
    if (!header)
        return JS_EXCEPTION;

    JSFunctionBytecode *b = &header->b;
    b->closure_var = parts.captured;
    header->constants = parts.constants;
    b->vardefs = parts.variables;
    b->byte_code_buf = parts.bytecode;
    b->pc2line_buf =
        function->lines_length ? (uint8_t *)unit->lines + function->lines_offset : NULL;
    b->source = function->text_length ? (char *)unit->text + function->text_offset : NULL;

#define PH_UNPACK(flag, bit) b->flag = function->flags >> bit & 1;
    PH_FOR_EACH_FLAG(PH_UNPACK)
    b->ph_in_place = true;
    b->func_kind = function->func_kind;
    b->func_name = function->name;
    b->arg_count = function->arg_count;
    b->var_count = function->var_count;
    b->defined_arg_count = function->defined_arg_count;
    b->stack_size = function->stack_size;
    b->var_ref_count = function->var_ref_count;
    b->closure_var_count = function->closure_var_count;
    b->byte_code_len = function->bytecode_length;
    b->pc2line_len = function->lines_length;
    b->source_len = function->text_length;
    b->line_num = function->line;
    b->col_num = function->column;
    b->filename = JS_DupAtom(ctx, file);
    b->realm = JS_DupContext(ctx);
    b->cpool = header->pool;
    header->unit = *unit;
    JS_REF_COUNT(b) = 1;
    add_gc_object(ctx->rt, &b->header, JS_GC_OBJ_TYPE_FUNCTION_BYTECODE);

    JSValue result = JS_MKPTR(JS_TAG_FUNCTION_BYTECODE, b);
    for (uint32_t i = 0; i < function->constant_count; i++) {
        PhConstant constant = header->constants[i];
        JSValue value = constant.tag == JS_TAG_FUNCTION_BYTECODE
                            ? JS_MKVAL(PH_TAG_UNDECODED, i)
                            : ph_decode_constant(ctx, unit, constant);
        if (JS_IsException(value)) {
            JS_FreeValue(ctx, result);
            return JS_EXCEPTION;
        }
        b->cpool[b->cpool_count++] = value;
    }
    return result;
}

// Replaces `*function`, which came from the pool of `parent`, with its bytecode.
static inline int ph_decode_once(JSFunctionBytecode *parent, JSValue *function) {
    if (JS_VALUE_GET_TAG(*function) != PH_TAG_UNDECODED)
        return 0;
    PhHeader *header = (PhHeader *)parent;
    int index = JS_VALUE_GET_INT(*function);
    if (JS_VALUE_GET_TAG(header->pool[index]) == PH_TAG_UNDECODED) {
        uint32_t offset = header->constants[index].value;
        JSValue decoded =
            ph_decode_function(parent->realm, &header->unit, offset, parent->filename);
        if (JS_IsException(decoded))
            return -1;
        if (parent->ph_owner)
            ph_adopt_function(JS_VALUE_GET_PTR(decoded), parent->ph_owner, parent->ph_record);
        header->pool[index] = decoded;
    }
    *function = js_dup(header->pool[index]);
    return 0;
}

static JSValue ph_closure(JSFunctionBytecode *parent, JSContext *ctx, JSValue function,
                          JSVarRef **var_refs, JSStackFrame *frame) {
    if (ph_decode_once(parent, &function))
        return JS_EXCEPTION;
    return js_closure(ctx, function, var_refs, frame);
}

static int ph_define_class(JSFunctionBytecode *parent, JSContext *ctx, JSValue *sp, JSAtom name,
                           int flags, JSVarRef **var_refs, JSStackFrame *frame,
                           bool is_computed_name) {
    if (ph_decode_once(parent, &sp[-1]))
        return -1;
    return js_op_define_class(ctx, sp, name, flags, var_refs, frame, is_computed_name);
}

static void ph_free_function(JSRuntime *rt, JSFunctionBytecode *b) {
    if (b->ph_in_place) {
        // The atoms in borrowed code live as long as the runtime, and were never counted.
        b->byte_code_buf = NULL;
        b->vardefs = NULL;
        b->closure_var_count = 0;
        b->func_name = JS_ATOM_NULL;
        b->pc2line_buf = NULL;
        b->source = NULL;
    }
    JSObject *owner = b->ph_owner;
    free_function_bytecode(rt, b);
    if (owner)
        JS_FreeValueRT(rt, JS_MKPTR(JS_TAG_OBJECT, owner));
}

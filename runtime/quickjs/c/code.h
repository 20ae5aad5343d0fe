// One module's code, as it lies in a payload and in an image. All offsets count from the start of
// the module's own code, line tables or text, so linking moves it without changing them.
//
//   code    function, function, ..., the module's root function; inner ones come first
//   lines   the functions' line tables, in the engine's encoding
//
//   function   its constants' data, PhFunction, JSClosureVar[], PhConstant[], JSVarDef[], bytecode
//
// Everything in `code` starts at a multiple of 4. The variable tables and the bytecode are the
// engine's own, so the interpreter reads them where they lie. Only the atoms in them depend on the
// program: a payload lists where they are, and linking replaces them.

typedef struct PhFunction {
    uint16_t flags;
    uint16_t arg_count;
    uint16_t var_count;
    uint16_t defined_arg_count;
    uint16_t stack_size;
    uint16_t var_ref_count;
    uint16_t closure_var_count;
    uint16_t func_kind;
    JSAtom name;
    uint32_t constant_count;
    uint32_t bytecode_length;
    int32_t line;
    int32_t column;
    uint32_t text_offset;
    uint32_t text_length; // 0: the function has no text
    uint32_t lines_offset;
    uint32_t lines_length;
} PhFunction;

// The engine's one-bit properties of a function, and their places in `flags`.
#define PH_FOR_EACH_FLAG(X)                                                                        \
    X(is_strict_mode, 0)                                                                           \
    X(has_prototype, 1)                                                                            \
    X(has_simple_parameter_list, 2)                                                                \
    X(is_derived_class_constructor, 3)                                                             \
    X(need_home_object, 4)                                                                         \
    X(new_target_allowed, 5)                                                                       \
    X(super_call_allowed, 6)                                                                       \
    X(super_allowed, 7)                                                                            \
    X(arguments_allowed, 8)                                                                        \
    X(backtrace_barrier, 9)                                                                        \
    X(ph_ignores_this, 10)

// By the engine's tag, `value` is the constant itself or the offset of:
//   JS_TAG_FUNCTION_BYTECODE   a PhFunction
//   JS_TAG_FLOAT64             8 bytes
//   JS_TAG_STRING              length * 2 + is_wide, then the characters (regular expressions,
//                              template parts and strings of digits: all others are atoms)
//   JS_TAG_BIG_INT             a count, then the limbs
//   JS_TAG_OBJECT              a template object: a count, then a cooked and a raw PhConstant each
typedef struct PhConstant {
    int32_t tag;
    uint32_t value;
} PhConstant;

// Where one module's parts lie in memory. They outlive the runtime, but for the record's links.
typedef struct PhUnit {
    const uint8_t *code;
    const uint8_t *lines;
    const char *text;
    const struct PhLink *links;
} PhUnit;

// Where one function's parts lie. The engine's types drop `const`, but it never writes to them.
typedef struct PhParts {
    PhFunction *function;
    JSClosureVar *captured;
    PhConstant *constants;
    JSVarDef *variables;
    uint8_t *bytecode;
} PhParts;

static inline PhParts ph_parts_of(const uint8_t *code, uint32_t offset) {
    PhFunction *function = (PhFunction *)(code + offset);
    JSClosureVar *captured = (JSClosureVar *)(function + 1);
    PhConstant *constants = (PhConstant *)(captured + function->closure_var_count);
    JSVarDef *variables = (JSVarDef *)(constants + function->constant_count);
    uint8_t *bytecode = (uint8_t *)(variables + function->arg_count + function->var_count);
    return (PhParts){function, captured, constants, variables, bytecode};
}

// A direct link, which `links.c` draws. The compiler never emits this opcode.
#define PH_OP_LINK OP_invalid
#define PH_LINK_SIZE 3
#define PH_GET_FIELD_SIZE 5
#define PH_MAX_LINK_DEPTH 3

// Hands bytes to Rust, which appends them to `vector`.
typedef void PhAppend(void *vector, const void *bytes, size_t length);

static inline int ph_size_of(uint8_t opcode) {
    return opcode == PH_OP_LINK ? PH_LINK_SIZE : short_opcode_info(opcode).size;
}

// Whether an atom follows the opcode.
static inline bool ph_takes_atom(uint8_t opcode) {
    int format = short_opcode_info(opcode).fmt;
    return format == OP_FMT_atom || format == OP_FMT_atom_u8 || format == OP_FMT_atom_u16 ||
           format == OP_FMT_atom_label_u8 || format == OP_FMT_atom_label_u16;
}

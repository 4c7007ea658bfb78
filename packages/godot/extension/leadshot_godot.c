/* The GDExtension: the class LeadshotNative, which holds one engine of the C library. native.gd is its only user.
 *
 * Each method takes two PackedByteArrays: a text in UTF-8 that ends in a zero, and data. It returns what the library
 * gave, followed by one byte for the status.
 *
 *   open(ceilings, unused)    once, before any other
 *   answer(method, request)   in JSON
 *   take_in(file_name, data)
 */
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "gdextension_interface.h"
#include "leadshot.h"

#ifdef _WIN32
#define EXPORT __declspec(dllexport)
#else
#define EXPORT __attribute__((visibility("default")))
#endif

#define BYTES GDEXTENSION_VARIANT_TYPE_PACKED_BYTE_ARRAY
enum { INVALID_ARGUMENT = 3 };

/* Room for any of Godot's values. The largest is a Variant in a build with double precision. */
typedef struct {
    /* cppcheck-suppress unusedStructMember */
    uint64_t opaque[5];
} Value;

typedef int32_t Action(leadshot_engine **engine, const char *text, const uint8_t *data, size_t length,
                       leadshot_bytes *output);

typedef struct {
    const char *name;
    Action *action;
} Method;

static struct {
    GDExtensionInterfaceClassdbConstructObject classdb_construct_object;
    GDExtensionInterfaceClassdbRegisterExtensionClass2 classdb_register_extension_class2;
    GDExtensionInterfaceClassdbRegisterExtensionClassMethod classdb_register_extension_class_method;
    GDExtensionInterfaceClassdbUnregisterExtensionClass classdb_unregister_extension_class;
    GDExtensionInterfaceGetVariantFromTypeConstructor get_variant_from_type_constructor;
    GDExtensionInterfaceGetVariantToTypeConstructor get_variant_to_type_constructor;
    GDExtensionInterfaceObjectSetInstance object_set_instance;
    GDExtensionInterfacePackedByteArrayOperatorIndex packed_byte_array_operator_index;
    GDExtensionInterfacePackedByteArrayOperatorIndexConst packed_byte_array_operator_index_const;
    GDExtensionInterfaceStringNameNewWithLatin1Chars string_name_new_with_latin1_chars;
    GDExtensionInterfaceStringNewWithLatin1Chars string_new_with_latin1_chars;
    GDExtensionInterfaceVariantCall variant_call;
    GDExtensionInterfaceVariantConstruct variant_construct;
    GDExtensionInterfaceVariantDestroy variant_destroy;
    GDExtensionInterfaceVariantGetPtrDestructor variant_get_ptr_destructor;
    GDExtensionInterfaceVariantGetType variant_get_type;
} godot;

static struct {
    Value own_class, parent_class, size, resize;
} names;

static void destroy(GDExtensionVariantType type, Value *value) { godot.variant_get_ptr_destructor(type)(value); }

static Value new_name(const char *text) {
    Value name = {{0}};
    godot.string_name_new_with_latin1_chars(&name, text, false);
    return name;
}

/* Calls a PackedByteArray's method that returns an integer, with one argument or with NULL. */
static int64_t call_array(GDExtensionVariantPtr array, const Value *name, GDExtensionConstVariantPtr argument) {
    Value result = {{0}};
    GDExtensionCallError error = {GDEXTENSION_CALL_OK, 0, 0};
    int64_t number = 0;
    godot.variant_call(array, name, &argument, argument != NULL, &result, &error);
    godot.get_variant_to_type_constructor(GDEXTENSION_VARIANT_TYPE_INT)(&number, &result);
    return number;
}

/* The bytes last until `array`, which shares them with the variant, is destroyed. */
static const uint8_t *borrow(GDExtensionConstVariantPtr variant, Value *array, size_t *length) {
    *length = (size_t)call_array((GDExtensionVariantPtr)variant, &names.size, NULL);
    godot.get_variant_to_type_constructor(BYTES)(array, (GDExtensionVariantPtr)variant);
    return *length > 0 ? godot.packed_byte_array_operator_index_const(array, 0) : NULL;
}

/* It leaves `result` null if Godot has no memory for it. */
static void give(GDExtensionVariantPtr result, leadshot_bytes output, int32_t status) {
    Value variant = {{0}}, size = {{0}}, array = {{0}};
    GDExtensionCallError error = {GDEXTENSION_CALL_OK, 0, 0};
    int64_t length = (int64_t)output.length + 1;
    godot.variant_construct(BYTES, &variant, NULL, 0, &error);
    godot.get_variant_from_type_constructor(GDEXTENSION_VARIANT_TYPE_INT)(&size, &length);
    bool has_room = call_array(&variant, &names.resize, &size) == 0;
    godot.get_variant_to_type_constructor(BYTES)(&array, &variant);
    /* Writing to an array that is shared would copy it. */
    godot.variant_destroy(&variant);
    if (has_room) {
        uint8_t *bytes = godot.packed_byte_array_operator_index(&array, 0);
        if (output.length > 0) memcpy(bytes, output.data, output.length);
        bytes[output.length] = (uint8_t)status;
        godot.get_variant_from_type_constructor(BYTES)(result, &array);
    }
    destroy(BYTES, &array);
}

static int32_t open_engine(leadshot_engine **engine, const char *ceilings, const uint8_t *data, size_t length,
                           leadshot_bytes *error) {
    (void)data;
    (void)length;
    /* Another thread may be using the engine that it has. */
    if (*engine != NULL) return INVALID_ARGUMENT;
    *engine = leadshot_new_with(ceilings, error);
    return *engine != NULL ? 0 : INVALID_ARGUMENT;
}

static int32_t answer(leadshot_engine **engine, const char *method, const uint8_t *request, size_t length,
                      leadshot_bytes *reply) {
    return leadshot_call(*engine, method, LEADSHOT_JSON, request, length, reply);
}

static int32_t take_in(leadshot_engine **engine, const char *file_name, const uint8_t *data, size_t length,
                       leadshot_bytes *error) {
    return leadshot_load(*engine, file_name, data, length, error);
}

static Method methods[] = {{"open", open_engine}, {"answer", answer}, {"take_in", take_in}};

static void call_method(void *userdata, GDExtensionClassInstancePtr instance, const GDExtensionConstVariantPtr *arguments,
                        GDExtensionInt count, GDExtensionVariantPtr result, GDExtensionCallError *error) {
    if (count != 2) {
        error->error = count < 2 ? GDEXTENSION_CALL_ERROR_TOO_FEW_ARGUMENTS : GDEXTENSION_CALL_ERROR_TOO_MANY_ARGUMENTS;
        error->expected = 2;
        return;
    }
    for (int32_t index = 0; index < 2; index++) {
        if (godot.variant_get_type(arguments[index]) != BYTES) {
            *error = (GDExtensionCallError){GDEXTENSION_CALL_ERROR_INVALID_ARGUMENT, index, BYTES};
            return;
        }
    }
    Value text_array = {{0}}, data_array = {{0}};
    size_t text_length = 0, length = 0;
    const uint8_t *text = borrow(arguments[0], &text_array, &text_length);
    const uint8_t *data = borrow(arguments[1], &data_array, &length);
    /* The library refuses a null text, and would read past one with no end. */
    if (text != NULL && text[text_length - 1] != 0) text = NULL;
    leadshot_bytes output = {NULL, 0};
    const Method *method = userdata;
    int32_t status = method->action(instance, (const char *)text, data, length, &output);
    give(result, output, status);
    leadshot_bytes_free(output);
    destroy(BYTES, &text_array);
    destroy(BYTES, &data_array);
}

static GDExtensionObjectPtr create_instance(void *unused) {
    (void)unused;
    leadshot_engine **instance = calloc(1, sizeof *instance);
    if (instance == NULL) return NULL;
    GDExtensionObjectPtr object = godot.classdb_construct_object(&names.parent_class);
    godot.object_set_instance(object, &names.own_class, instance);
    return object;
}

static void free_instance(void *unused, GDExtensionClassInstancePtr instance) {
    (void)unused;
    leadshot_free(*(leadshot_engine **)instance);
    free(instance);
}

static void register_method(GDExtensionClassLibraryPtr library, Method *method) {
    Value name = new_name(method->name), no_name = new_name(""), no_hint = {{0}};
    godot.string_new_with_latin1_chars(&no_hint, "");
    GDExtensionPropertyInfo result = {.type = BYTES, .name = &no_name, .class_name = &no_name, .hint_string = &no_hint};
    /* Godot calls a variadic method only with variants, so it needs no second entry for raw pointers. */
    GDExtensionClassMethodInfo info = {
        .name = &name,
        .method_userdata = method,
        .call_func = call_method,
        .method_flags = GDEXTENSION_METHOD_FLAG_NORMAL | GDEXTENSION_METHOD_FLAG_VARARG,
        .has_return_value = true,
        .return_value_info = &result,
    };
    godot.classdb_register_extension_class_method(library, &names.own_class, &info);
    destroy(GDEXTENSION_VARIANT_TYPE_STRING_NAME, &name);
    destroy(GDEXTENSION_VARIANT_TYPE_STRING_NAME, &no_name);
    destroy(GDEXTENSION_VARIANT_TYPE_STRING, &no_hint);
}

static void initialize(void *library, GDExtensionInitializationLevel level) {
    if (level != GDEXTENSION_INITIALIZATION_SCENE) return;
    names.own_class = new_name("LeadshotNative");
    names.parent_class = new_name("RefCounted");
    names.size = new_name("size");
    names.resize = new_name("resize");
    GDExtensionClassCreationInfo2 info = {
        .is_exposed = true,
        .create_instance_func = create_instance,
        .free_instance_func = free_instance,
    };
    godot.classdb_register_extension_class2(library, &names.own_class, &names.parent_class, &info);
    for (size_t index = 0; index < sizeof methods / sizeof *methods; index++) register_method(library, &methods[index]);
}

static void deinitialize(void *library, GDExtensionInitializationLevel level) {
    if (level != GDEXTENSION_INITIALIZATION_SCENE) return;
    godot.classdb_unregister_extension_class(library, &names.own_class);
    destroy(GDEXTENSION_VARIANT_TYPE_STRING_NAME, &names.own_class);
    destroy(GDEXTENSION_VARIANT_TYPE_STRING_NAME, &names.parent_class);
    destroy(GDEXTENSION_VARIANT_TYPE_STRING_NAME, &names.size);
    destroy(GDEXTENSION_VARIANT_TYPE_STRING_NAME, &names.resize);
}

/* Sets a function pointer of any type, and returns whether this Godot has the function. */
static bool find(GDExtensionInterfaceGetProcAddress get_address, const char *name, void *pointer) {
    GDExtensionInterfaceFunctionPtr function = get_address(name);
    memcpy(pointer, &function, sizeof function);
    return function != NULL;
}

#define FIND(name) find(get_address, #name, &godot.name)

EXPORT GDExtensionBool leadshot_godot_init(GDExtensionInterfaceGetProcAddress get_address,
                                           GDExtensionClassLibraryPtr library, GDExtensionInitialization *setup) {
    *setup = (GDExtensionInitialization){GDEXTENSION_INITIALIZATION_SCENE, library, initialize, deinitialize};
    return FIND(classdb_construct_object) && FIND(classdb_register_extension_class2) &&
           FIND(classdb_register_extension_class_method) && FIND(classdb_unregister_extension_class) &&
           FIND(get_variant_from_type_constructor) && FIND(get_variant_to_type_constructor) &&
           FIND(object_set_instance) && FIND(packed_byte_array_operator_index) &&
           FIND(packed_byte_array_operator_index_const) && FIND(string_name_new_with_latin1_chars) &&
           FIND(string_new_with_latin1_chars) && FIND(variant_call) && FIND(variant_construct) &&
           FIND(variant_destroy) && FIND(variant_get_ptr_destructor) && FIND(variant_get_type);
}

#include "cli/text.h"

#include "mutator/ir/marker.h"

#include <iconv.h>
#include <stdio.h>
#include <stdlib.h>

/* Windows shells redirect to UTF-16. */
char *decode_text(char *bytes, size_t size)
{
    bool is_wide = size >= 2 && (!memcmp(bytes, "\xff\xfe", 2) || !memcmp(bytes, "\xfe\xff", 2));
    size_t room = size * 2;
    char *text = must(malloc(room + 1));
    char *end = text;
    if (is_wide) {
        iconv_t converter = iconv_open("UTF-8", "UTF-16");
        iconv(converter, &bytes, &size, &end, &room);
        iconv_close(converter);
    } else {
        end = mempcpy(text, bytes, size);
        size = 0;
    }
    *end = '\0';
    if (size || text + strlen(text) != end) {
        free(text);
        return NULL;
    }
    const char *in = text;
    read_word(&in, "\xef\xbb\xbf");
    bool has_line_feeds = strchr(in, '\n');
    for (end = text; *in; in++) {
        if (*in != '\r' || (has_line_feeds && in[1] != '\n'))
            *end++ = *in;
        else if (!has_line_feeds)
            *end++ = '\n';
    }
    *end = '\0';
    return text;
}

static void read_header_comments(const char *text, struct assembly *assembly)
{
    for (text += strspn(text, " \t\n"); *text == ';'; text += strspn(text, " \t\n")) {
        const char *comment = text + strspn(text, "; \t");
        text += strcspn(text, "\n");
        uint64_t minor;
        if (read_word(&comment, "Version: 1.") && read_number(&comment, UINT8_MAX, &minor)) {
            assembly->version = SPIRV_VERSION(1, minor);
        } else if (read_word(&comment, "env:")) {
            comment += strspn(comment, " \t");
            snprintf(assembly->env, sizeof assembly->env, "%.*s", (int)strcspn(comment, " \t\n"),
                     comment);
        }
    }
}

static void refuse_shader_source(const char *path, const char *text)
{
    if (strstr(text, "OpCapability"))
        return;
    if (strstr(text, "SV_") || strstr(text, "[numthreads"))
        refuse("%s: not SPIR-V (it looks like HLSL; compile it with dxc -spirv)", path);
    if (strstr(text, "#version") || strstr(text, "void main"))
        refuse("%s: not SPIR-V (it looks like GLSL; compile it with glslangValidator -V)", path);
}

struct assembly read_assembly(const char *path, char *bytes, size_t size)
{
    char *text = decode_text(bytes, size);
    if (!text)
        refuse("%s: not SPIR-V (it is neither a binary module nor assembly text)", path);
    if (!text[strspn(text, " \t\n")])
        refuse("%s: it is empty", path);

    struct assembly assembly = {0};
    struct message why;
    size_t line;
    if (!assemble(text, &assembly.module, &line, &why)) {
        refuse_shader_source(path, text);
        refuse("%s:%zu: not SPIR-V assembly (%.200s)", path, line, why.text);
    }
    read_header_comments(text, &assembly);
    free(text);
    return assembly;
}

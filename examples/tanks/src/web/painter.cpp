#include "web/painter.h"

#include <GLES2/gl2.h>
#include <emscripten/html5.h>

#include <cstddef>

namespace tanks {
namespace {

constexpr const char* kVertexShader = R"(
  attribute vec2 at;
  attribute vec4 colour;
  uniform vec2 size;
  varying lowp vec4 shade;
  void main() {
    gl_Position = vec4((at / size - 0.5) * vec2(2, -2), 0, 1);
    shade = colour;
  })";

constexpr const char* kFragmentShader = R"(
  varying lowp vec4 shade;
  void main() { gl_FragColor = shade; })";

void Attach(GLuint program, GLenum kind, const char* source) {
  const GLuint shader = glCreateShader(kind);
  glShaderSource(shader, 1, &source, nullptr);
  glCompileShader(shader);
  glAttachShader(program, shader);
}

void Describe(GLuint program, const char* name, GLint count, GLenum type, std::size_t offset) {
  const GLuint place = glGetAttribLocation(program, name);
  glEnableVertexAttribArray(place);
  glVertexAttribPointer(place, count, type, GL_TRUE, sizeof(Canvas::Vertex),
                        reinterpret_cast<const void*>(offset));
}

template <class T>
void Upload(GLenum buffer, const std::vector<T>& values) {
  glBufferData(buffer, values.size() * sizeof(T), values.data(), GL_STREAM_DRAW);
}

}  // namespace

bool StartPainting(const char* selector) {
  EmscriptenWebGLContextAttributes attributes;
  emscripten_webgl_init_context_attributes(&attributes);
  attributes.alpha = false;
  attributes.antialias = false;  // The shapes smooth their own edges.
  const auto context = emscripten_webgl_create_context(selector, &attributes);
  if (context == 0) return false;
  emscripten_webgl_make_context_current(context);

  const GLuint program = glCreateProgram();
  Attach(program, GL_VERTEX_SHADER, kVertexShader);
  Attach(program, GL_FRAGMENT_SHADER, kFragmentShader);
  glLinkProgram(program);
  glUseProgram(program);
  glUniform2f(glGetUniformLocation(program, "size"), Canvas::kWidth, Canvas::kHeight);

  GLuint buffers[2];
  glGenBuffers(2, buffers);
  glBindBuffer(GL_ARRAY_BUFFER, buffers[0]);
  glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, buffers[1]);
  Describe(program, "at", 2, GL_FLOAT, offsetof(Canvas::Vertex, at));
  Describe(program, "colour", 4, GL_UNSIGNED_BYTE, offsetof(Canvas::Vertex, colour));
  glEnable(GL_BLEND);
  glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
  glClearColor(0.055F, 0.067F, 0.086F, 1);
  return true;
}

void Paint(const Canvas& canvas) {
  glClear(GL_COLOR_BUFFER_BIT);
  for (const auto& [vertices, indices] : canvas.Layers()) {
    Upload(GL_ARRAY_BUFFER, vertices);
    Upload(GL_ELEMENT_ARRAY_BUFFER, indices);
    glDrawElements(GL_TRIANGLES, indices.size(), GL_UNSIGNED_INT, nullptr);
  }
}

}  // namespace tanks

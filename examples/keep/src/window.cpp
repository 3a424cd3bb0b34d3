#include "window.h"

#include <GLES2/gl2.h>
#include <SDL.h>
#include <warren/collision_mesh.h>
#include <warren/introspection.h>

#include "picture.h"

namespace keep {
namespace {

// Warren's matrices have the same memory layout as OpenGL's.
const char* const kVertexShader = R"(#version 300 es
uniform mat4 model, view;
uniform float aspect;
layout(location = 0) in vec3 position;
out vec3 world;
void main() {
  world = (model * vec4(position, 1)).xyz;
  vec4 seen = view * vec4(world, 1);
  gl_Position = vec4(2.0 * seen.x / aspect, 2.0 * seen.y, -seen.z - 1.0, -seen.z);
})";

// Flat faces, under a torch that the hero carries.
const char* const kFragmentShader = R"(#version 300 es
precision highp float;
uniform vec3 colour, torch;
in vec3 world;
out vec4 pixel;
void main() {
  vec3 normal = normalize(cross(dFdx(world), dFdy(world)));
  float lit = 0.35 + 0.8 * max(0.0, dot(normal, normalize(torch - world)));
  pixel = vec4(colour * lit * smoothstep(22.0, 6.0, distance(torch, world)), 1);
})";

const CollisionMesh& Cube() {
  constexpr float kA = -0.5F;
  constexpr float kB = 0.5F;
  static const CollisionMesh cube = {
      .vertices = {kA, kA, kA, kB, kA, kA, kA, kB, kA, kB, kB, kA,
                   kA, kA, kB, kB, kA, kB, kA, kB, kB, kB, kB, kB},
      .indices = {0, 2, 1, 1, 2, 3, 4, 5, 6, 5, 7, 6, 0, 1, 4, 1, 5, 4,
                  2, 6, 3, 3, 6, 7, 0, 4, 2, 2, 4, 6, 1, 3, 5, 3, 7, 5}};
  return cube;
}

void Attach(GLuint program, GLenum kind, const char* source) {
  const GLuint shader = glCreateShader(kind);
  glShaderSource(shader, 1, &source, nullptr);
  glCompileShader(shader);
  glAttachShader(program, shader);
}

}  // namespace

Window::Window() {
  if (SDL_Init(SDL_INIT_VIDEO) != 0) return;
  SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_ES);
  SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
  SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 0);
  SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 24);
  window_ = SDL_CreateWindow("Keep", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, 1024, 640,
                             SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE);
  if (window_ == nullptr || SDL_GL_CreateContext(window_) == nullptr) return;
  program_ = glCreateProgram();
  Attach(program_, GL_VERTEX_SHADER, kVertexShader);
  Attach(program_, GL_FRAGMENT_SHADER, kFragmentShader);
  glLinkProgram(program_);
  glUseProgram(program_);
  glEnableVertexAttribArray(0);
  glEnable(GL_DEPTH_TEST);
}

Window::~Window() { SDL_Quit(); }

const char* Window::Fault() const { return program_ == 0 ? SDL_GetError() : nullptr; }

std::optional<Controls> Window::ReadKeys() {
  for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
    if (event.type == SDL_QUIT) return std::nullopt;
  }
  const Uint8* held = SDL_GetKeyboardState(nullptr);
  if (held[SDL_SCANCODE_ESCAPE] != 0) return std::nullopt;
  return Controls{.east = static_cast<float>(held[SDL_SCANCODE_D] - held[SDL_SCANCODE_A]),
                  .south = static_cast<float>(held[SDL_SCANCODE_S] - held[SDL_SCANCODE_W]),
                  .use = held[SDL_SCANCODE_E] != 0,
                  .strike = held[SDL_SCANCODE_SPACE] != 0,
                  .bomb = held[SDL_SCANCODE_Q] != 0};
}

void Window::Draw(World& world, Entity hero) {
  GPUHandles picture = {.hero = hero};
  world.GPUUpdate(&picture);
  if (picture.caption != SDL_GetWindowTitle(window_)) {
    SDL_SetWindowTitle(window_, picture.caption.c_str());
  }

  int width = 1;
  int height = 1;
  SDL_GL_GetDrawableSize(window_, &width, &height);
  glViewport(0, 0, width, height);
  glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);

  const auto uniform = [&](const char* name) { return glGetUniformLocation(program_, name); };
  const Matrix4x4 camera =
      Compose({1, 1, 1}, AxisAngle({1, 0, 0}, -0.75F), picture.focus + Vector3f{0, 9, 9});
  const Vector3f torch = picture.focus + Vector3f{-1, 5, 3};
  glUniformMatrix4fv(uniform("view"), 1, GL_FALSE, Inverse(camera).value_or(camera).m);
  glUniform1f(uniform("aspect"), static_cast<float>(width) / static_cast<float>(height));
  glUniform3f(uniform("torch"), torch.x, torch.y, torch.z);

  for (const GPUHandles::Solid& solid : picture.solids) {
    const std::shared_ptr<const CollisionMesh> named = FindMesh(world, solid.mesh);
    const CollisionMesh& mesh = named ? *named : Cube();
    glUniformMatrix4fv(uniform("model"), 1, GL_FALSE, solid.matrix.m);
    glUniform3f(uniform("colour"), solid.colour.r, solid.colour.g, solid.colour.b);
    glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, 0, mesh.vertices.data());
    glDrawElements(GL_TRIANGLES, static_cast<GLsizei>(mesh.indices.size()), GL_UNSIGNED_INT,
                   mesh.indices.data());
  }
  SDL_GL_SwapWindow(window_);
}

}  // namespace keep

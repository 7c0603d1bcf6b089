#ifndef SQUARED_H
#define SQUARED_H

float squared(float x) {
  return x * x;
}

#endif

// Inserts N random keys into an unbalanced binary search tree, and looks up 4 N more. The depth of
// a search depends on the keys, and is about 2 ln N on average. Usage: tree_search N

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct Node {
  long key;
  struct Node* child[2]; // Smaller keys, then the others.
} Node;

// Keys lie below 4 N, so that some of the searches succeed.
static long random_key(uint64_t* state, long n) {
  *state = *state * 6364136223846793005U + 1442695040888963407U;
  return (long)(*state >> 24) % (4 * n);
}

void insert(Node** root, Node* node) {
  Node** link = root;
  while (*link)
    link = &(*link)->child[node->key >= (*link)->key];
  *link = node;
}

const Node* find(const Node* node, long key) {
  while (node && node->key != key)
    node = node->child[key > node->key];
  return node;
}

int height(const Node* node) {
  if (!node)
    return 0;
  const int left = height(node->child[0]), right = height(node->child[1]);
  return 1 + (left > right ? left : right);
}

Node* build(Node* nodes, long n, uint64_t* state) {
  Node* root = NULL;
  for (long i = 0; i < n; ++i) {
    nodes[i].key = random_key(state, n);
    insert(&root, &nodes[i]);
  }
  return root;
}

long count_hits(const Node* root, long n, uint64_t* state) {
  long hits = 0;
  for (long i = 0; i < 4 * n; ++i)
    hits += find(root, random_key(state, n)) != NULL;
  return hits;
}

int main(int argc, char** argv) {
  const long n = argc == 2 ? strtol(argv[1], NULL, 10) : 0;
  if (n < 1) {
    fputs("usage: tree_search N\n", stderr);
    return 2;
  }
  Node* nodes = calloc(n, sizeof(Node));
  if (!nodes)
    abort();
  uint64_t state = 1;
  const Node* root = build(nodes, n, &state);
  printf("height %d, %ld hits\n", height(root), count_hits(root, n, &state));
  free(nodes);
  return 0;
}

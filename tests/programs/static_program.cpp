// Linked statically, so that hiptape has to refuse it.
int main() {}

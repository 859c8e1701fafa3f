/* This folder's part of mutator/steps/list.h. */
